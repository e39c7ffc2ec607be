/** Looking for a game, which keeps its seat only while this page goes on asking. */
import { useEffect, useRef } from "preact/hooks";
import { ACROSS_PAGES, lobbyService, pause, randomText, token } from "../api";
import { EndReason, type Game, GameOrigin, GameState } from "../gen/citadels/v1/table_pb";
import { gameLink, route } from "../route";
import { inTabStorage, stored } from "../stored";
import { isFree, mySeat } from "../table/seats";
import { report } from "../ui/notice";

const RENEW = 15_000;
/** Milliseconds without a call, after which the server frees the seat. */
const LAPSE = 45_000;

/** Set if this player would sooner wait than play with bots. */
export const refusesBots = stored("refuses_bots");

export const isMatched = (game: Game) => game.origin === GameOrigin.MATCHED;

/** What every `FindGame` of this browser says. */
export const asSeeker = () => ({ allowBots: !refusesBots.peek(), ignoreStreams: true });

/** The table that this tab left because it was closed or reloaded. A reload looks again. */
const UNLOADED = "citadels.seeking";

/** The table at which the server last said that my search is. */
let movedTo = "";

/** Keeps my seat at a matched table, and goes along when the table is merged into another. */
export function useSeeking(game: Game) {
  const seated = isMatched(game) && !!mySeat(game);
  const open = game.state === GameState.OPEN;
  // A full table starts as soon as each of its seekers has called again.
  const full = !game.seats.some((seat) => isFree(game, seat));
  const sawOpen = useRef(false);
  useStopOnLeaving(game.id, seated && (open || sawOpen.current));
  useEffect(() => {
    sawOpen.current ||= open;
    const reloaded = inTabStorage((tab) => tab.getItem(UNLOADED)) === game.id;
    const merged = sawOpen.current && game.endReason === EndReason.CANCELLED;
    if (!reloaded && !(seated && (open || merged))) return;
    const abort = new AbortController();
    const { signal } = abort;
    const { setup, timeLimit, rated } = game;
    async function renew() {
      while (!signal.aborted) {
        // Other entropy would replace the seat's own, so only a new seat is given some.
        const request = { setup, timeLimit, rated, entropy: seated && open ? "" : randomText() };
        const found = await lobbyService.findGame({ ...request, ...asSeeker() }, { signal });
        inTabStorage((tab) => tab.removeItem(UNLOADED));
        movedTo = found.game?.id ?? game.id;
        if (movedTo !== game.id) return location.replace(gameLink(movedTo));
        // A page that has slept must first learn what has become of its table.
        let asleep = true;
        while (asleep && !signal.aborted) {
          const before = Date.now();
          await pause(RENEW, signal);
          asleep = Date.now() - before > LAPSE;
        }
      }
    }
    renew().catch((error) => signal.aborted || report(error));
    return () => abort.abort();
  }, [seated, open, full, refusesBots.value]);
}

/** Gives the seat up when this page is left, so that no game starts without its player. */
function useStopOnLeaving(gameId: string, seeking: boolean) {
  useEffect(() => {
    if (!seeking) return;
    const request = { gameId, unlessStarted: true };
    function unloaded() {
      inTabStorage((tab) => tab.setItem(UNLOADED, gameId));
      // Only a `keepalive` request outlives its page.
      fetch("citadels.v1.LobbyService/LeaveGame", {
        method: "POST",
        keepalive: true,
        headers: { "content-type": "application/json", authorization: `Bearer ${token.peek()}` },
        body: JSON.stringify(request),
      }).catch(() => {});
    }
    addEventListener("pagehide", unloaded);
    return () => {
      removeEventListener("pagehide", unloaded);
      const { page, id } = route();
      if (page === "game" && (id === gameId || id === movedTo)) return;
      lobbyService.leaveGame(request, { signal: ACROSS_PAGES }).catch(report);
    };
  }, [gameId, seeking]);
}
