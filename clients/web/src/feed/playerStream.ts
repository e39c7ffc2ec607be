/**
 * The player's unfinished games and invitations, kept current by `WatchPlayer`. Read `myGames` to
 * subscribe. A browser allows few connections to a server, so its tabs share one stream: the tab
 * that was shown last holds it, and passes on what it hears.
 */
import type { Timestamp } from "@bufbuild/protobuf/wkt";
import { computed, effect, signal } from "@preact/signals";
import { feedService, pause, reasonOf, token } from "../api";
import type { PlayerGame } from "../gen/citadels/v1/feed_pb";
import { checkToken, player } from "../player";
import { setServerTime } from "../table/Clock";
import { visible } from "../ui/visible";

/** Milliseconds with no message or heartbeat, after which another tab takes the stream over. */
const SILENCE = 30_000;
/** A live stream is never quiet for longer. */
const HEARTBEAT = 16_000;
const LONGEST_PAUSE = 5_000;

const heardGames = signal<PlayerGame[] | undefined>(undefined);
/** Undefined until they are known, and without a player who may play. */
export const myGames = computed(() => (player.value?.banned ? undefined : heardGames.value));
/** Why the server refuses the stream, while it does. */
export const myGamesRefusal = signal<unknown>(undefined);
/** How often the stream has come back after a break, such as a restart of the server. */
export const resumptions = signal(0);
/** Whether this tab holds the stream. What must happen once for all tabs happens in that one. */
export const holdsStream = signal(false);

/** What tabs tell each other. The highest `claim` holds the stream, and 0 gives it up. */
interface Word {
  claim: number;
  games?: PlayerGame[];
  time?: Timestamp;
  /** The player's name or standing may have changed. */
  changed?: boolean;
  /** This is the first word after a break in the stream. */
  resumed?: boolean;
}

/** Reads the stream until `signal` aborts, through outages. */
async function read(tell: (word: Omit<Word, "claim">) => void, signal: AbortSignal) {
  const games = new Map<string, PlayerGame>();
  for (let failures = 0, tries = 0; !signal.aborted; failures++, tries++) {
    try {
      for await (const news of feedService.watchPlayer({}, { signal })) {
        failures = 0;
        if (news.whole) games.clear();
        for (const own of news.games) {
          if (own.game?.endReason) games.delete(own.game.id);
          else games.set(own.game?.id ?? "", own);
        }
        for (const id of news.goneGameIds) games.delete(id);
        const changed = news.playerChanged || (news.whole && player.peek()?.banned);
        const resumed = news.whole && tries > 0;
        if (!signal.aborted)
          tell({ games: [...games.values()], time: news.heartbeat?.time, changed, resumed });
      }
    } catch (error) {
      if (signal.aborted) return;
      if (["TOKEN_INVALID", "BANNED"].includes(reasonOf(error))) tell({ changed: true });
      if (reasonOf(error)) myGamesRefusal.value = error;
    }
    await pause(Math.min(250 * 2 ** failures, LONGEST_PAUSE) * (0.5 + Math.random()), signal);
  }
}

/** Follows the games of this token's player, until the function that it returns is called. */
function follow(key: string) {
  const tabs = new BroadcastChannel(`citadels.games.${key}`);
  let reading = new AbortController();
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  let highest = 0;
  let heard = Date.now();

  function take({ games, time, changed, resumed }: Word) {
    heard = Date.now();
    setServerTime(time);
    if (changed || resumed) checkToken();
    if (resumed) resumptions.value++;
    if (!games) return;
    heardGames.value = games;
    myGamesRefusal.value = undefined;
  }
  function letGo() {
    clearTimeout(watchdog);
    reading.abort();
    holdsStream.value = false;
  }
  function hold() {
    if (holdsStream.peek()) return;
    clearTimeout(watchdog);
    const claim = Math.max(highest + 1, Date.now()) + Math.random();
    highest = claim;
    holdsStream.value = true;
    reading = new AbortController();
    tabs.postMessage({ claim });
    read((word) => {
      take({ claim, ...word });
      tabs.postMessage({ claim, ...word });
    }, reading.signal);
  }
  function wake() {
    // The connection of a tab that has slept may be dead without a sign.
    if (Date.now() - heard > HEARTBEAT) letGo();
    hold();
  }
  function leave() {
    if (holdsStream.peek()) tabs.postMessage({ claim: 0 });
    letGo();
  }

  tabs.onmessage = ({ data: word }: MessageEvent<Word>) => {
    if (!word.claim) return hold();
    if (word.claim < highest && holdsStream.peek()) return;
    highest = word.claim;
    letGo();
    watchdog = setTimeout(hold, SILENCE);
    take(word);
  };
  addEventListener("pagehide", leave);
  addEventListener("pageshow", hold);
  hold();
  const stopWatching = visible.subscribe((shown) => shown && wake());
  return () => {
    stopWatching();
    removeEventListener("pagehide", leave);
    removeEventListener("pageshow", hold);
    letGo();
    tabs.close();
  };
}

effect(() => {
  heardGames.value = undefined;
  myGamesRefusal.value = undefined;
  return token.value ? follow(token.value) : undefined;
});
