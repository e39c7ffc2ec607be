import { Medal, Swords } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { myGames } from "../feed/playerStream";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { gameLink, route, tournamentLink } from "../route";
import { mySeat } from "../table/seats";
import { t } from "../text";

/** How many milliseconds a player has to look at the scores, when the next round begins at once. */
const AT_THE_SCORES = 10_000;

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
    ({ game }) =>
      game?.tournamentId === props.tournamentId &&
      game.state === GameState.RUNNING &&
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

/** Where to go from a tournament's game. The next table may start before this one is `seenToEnd`. */
export function AfterTable({ game, seenToEnd }: { game: Game; seenToEnd: boolean }) {
  return (
    <>
      {mySeat(game) && (
        <MyTable
          tournamentId={game.tournamentId}
          besides={game.id}
          delay={AT_THE_SCORES}
          anyIsNew={seenToEnd}
        />
      )}
      <a class="button" href={tournamentLink(game.tournamentId, route().address.inviteCode)}>
        <Medal />
        {t("tournament.standings")}
      </a>
    </>
  );
}
