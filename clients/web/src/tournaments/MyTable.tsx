import { Swords } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { myGames } from "../feed/playerStream";
import { GameState } from "../gen/citadels/v1/table_pb";
import { gameLink } from "../route";
import { t } from "../text";

/**
 * A link to the player's present table in a tournament, other than `besides`. If a table starts while
 * this is shown, it goes there by itself after `delay`. With `anyIsNew`, so it does for an earlier one.
 */
export function MyTable(props: {
  tournamentId: string;
  besides?: string;
  delay?: number;
  anyIsNew?: boolean;
}) {
  const games = myGames.value;
  const table = games?.find(
    ({ game, seat }) =>
      game?.tournamentId === props.tournamentId &&
      game.state === GameState.RUNNING &&
      !game.seats[seat - 1]?.resigned &&
      game.id !== props.besides,
  )?.game?.id;
  // A player who has come here from the table is not sent back.
  const atFirst = useRef(props.anyIsNew ? "" : undefined);
  if (games) atFirst.current ??= table ?? "";
  useEffect(() => {
    if (!table || table === atFirst.current) return;
    const timer = setTimeout(() => location.assign(gameLink(table)), props.delay);
    return () => clearTimeout(timer);
  }, [table]);
  if (!table) return null;
  return (
    <a class="button primary" href={gameLink(table)}>
      <Swords />
      {t("tournament.to_table")}
    </a>
  );
}
