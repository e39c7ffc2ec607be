import { ArrowRight } from "lucide-preact";
import { gameLink } from "../route";
import { t } from "../text";
import { myGames } from "./playerStream";
import { byUrgency } from "./urgency";

/** Leads to the most urgent of the other games that wait for the player's move. */
export function NextGame({ besides }: { besides: string }) {
  const others = (myGames.value ?? []).filter(({ myMove, game }) => myMove && game?.id !== besides);
  const [next] = others.sort(byUrgency);
  if (!next?.game) return null;
  return (
    <a class="button primary" href={gameLink(next.game.id)}>
      {t("mine.next", { count: others.length })}
      <ArrowRight />
    </a>
  );
}
