/** Looking for a game, which keeps its seat only while this page goes on asking. */
import { useEffect, useRef } from "preact/hooks";
import { lobbyService, pause, randomText } from "../api";
import { EndReason, type Game, GameOrigin, GameState } from "../gen/citadels/v1/table_pb";
import { gameLink } from "../route";
import { stored } from "../stored";
import { mySeat } from "../table/seats";
import { report } from "../ui/notice";

const RENEW = 15_000;
/** After so long without a call, the server has given the seat up. */
const LAPSE = 45_000;

/** Set if this player would sooner wait than play with bots. */
export const refusesBots = stored("refuses_bots");

export const isMatched = (game: Game) => game.origin === GameOrigin.MATCHED;

/** What every `FindGame` of this browser says. */
export const asSeeker = () => ({ allowBots: !refusesBots.peek(), ignoreStreams: true });

/** Keeps my seat at a matched table, and goes along when the table is merged into another. */
export function useSeeking(game: Game) {
  const seated = isMatched(game) && !!mySeat(game);
  const open = game.state === GameState.OPEN;
  const sawOpen = useRef(false);
  useEffect(() => {
    sawOpen.current ||= open;
    const merged = sawOpen.current && game.endReason === EndReason.CANCELLED;
    if (!seated || !(open || merged)) return;
    const abort = new AbortController();
    const { signal } = abort;
    const { setup, timeLimit, rated } = game;
    async function renew() {
      while (!signal.aborted) {
        // Other entropy would replace the seat's own, so only a new seat is given some.
        const request = { setup, timeLimit, rated, entropy: merged ? randomText() : "" };
        const found = await lobbyService.findGame({ ...request, ...asSeeker() }, { signal });
        if (found.game && found.game.id !== game.id)
          return location.replace(gameLink(found.game.id));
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
  }, [seated, open, refusesBots.value]);
}
