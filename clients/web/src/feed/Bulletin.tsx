/** Tells the player of an invitation, a start or a lost seat, on a page that does not show it. */
import { effect, signal, untracked } from "@preact/signals";
import { X } from "lucide-preact";
import type { PlayerGame } from "../gen/citadels/v1/feed_pb";
import { type Game, GameOrigin, GameState } from "../gen/citadels/v1/table_pb";
import { gameLink, route, visits } from "../route";
import { sitterNames } from "../table/seats";
import { t } from "../text";
import { IconButton } from "../ui/controls";
import { offerText } from "./alerts";
import { myGames } from "./playerStream";
import "./feed.css";

const latest = signal<
  { game: Game; kind: "invited" | "started" | "uninvited" | "unseated" } | undefined
>(undefined);

function dismiss() {
  latest.value = undefined;
}
visits.subscribe(dismiss);

/** The tables that the player has left or declined here, which is no news. */
export const givenUp = new Set<string>();

function compare(before: PlayerGame[], now: PlayerGame[]) {
  const { page, id } = route();
  const among = (games: PlayerGame[], game: Game) => games.find((own) => own.game?.id === game.id);
  const shown = latest.value;
  if (shown?.kind === "invited" && !among(now, shown.game)?.invited) dismiss();
  for (const { game, seat, invited } of before) {
    if (game?.state !== GameState.OPEN || among(now, game) || givenUp.delete(game.id)) continue;
    // A matched table is merged into another without its players losing anything.
    if (game.origin === GameOrigin.MATCHED) continue;
    if (invited) latest.value = { game, kind: "uninvited" };
    else if (seat && game.id !== id) latest.value = { game, kind: "unseated" };
  }
  // The lobby lists these, and a tournament's pages go to its tables by themselves.
  for (const { game, seat, invited } of page ? now : []) {
    if (!game || (id && [game.id, game.rematchOf, game.tournamentId].includes(id))) continue;
    const earlier = among(before, game)?.game?.state;
    const awaited = earlier ? earlier === GameState.OPEN : game.tournamentId && page !== "game";
    if (invited && !earlier) latest.value = { game, kind: "invited" };
    if (seat && awaited && game.state === GameState.RUNNING)
      latest.value = { game, kind: "started" };
  }
}

let known: PlayerGame[] | undefined;
effect(() => {
  const [before, now] = [known, myGames.value];
  known = now;
  untracked(() => (before && now ? compare(before, now) : dismiss()));
});

export function Bulletin() {
  if (!latest.value) return null;
  const { game, kind } = latest.value;
  const text = kind === "invited" ? offerText(game) : t(`mine.${kind}`);
  return (
    <div class="toast bulletin" role="status">
      <p>
        {kind === "invited" || kind === "started" ? <a href={gameLink(game.id)}>{text}</a> : text}
        <small>{sitterNames(game)}</small>
      </p>
      <IconButton icon={X} label={t("dismiss")} onClick={dismiss} />
    </div>
  );
}
