import { Bell } from "lucide-preact";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { isSlow } from "../lobby/Pace";
import { link } from "../route";
import { mySeat } from "../table/seats";
import { t } from "../text";
import { pushedTo } from "./pushedTo";

/** Offers notices at a slow table, because a friend who came by its link never sees the lobby. */
export function NoticesLink({ game }: { game: Game }) {
  const playing = game.state !== GameState.ENDED && mySeat(game)?.bot === "";
  if (!playing || !isSlow(Number(game.timeLimit?.seconds)) || pushedTo.value) return null;
  return (
    <a class="button" href={link("player/notices")}>
      <Bell />
      {t("notices")}
    </a>
  );
}
