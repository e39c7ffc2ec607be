import "./ratings.css";
import { useEffect, useState } from "preact/hooks";
import { pause, ratingService } from "../api";
import { GameState } from "../gen/citadels/v1/table_pb";
import { GameList } from "../lobby/GameList";
import { PlayBots } from "../lobby/PlayBots";
import { gameLink } from "../route";
import { LiveTable } from "../table/GamePage";
import { LiveGame } from "../table/LiveGame";
import { t } from "../text";
import { report } from "../ui/notice";
import { visible } from "../ui/visible";

/** For how long a result stays on show, and a game may stand still. All in milliseconds. */
const RESULT = 10_000;
const STILL = 120_000;
/** The time between two searches that find nothing new. */
const SEARCH = 5_000;

/** Shows the best live game, and then the next. */
export function WatchPage() {
  const [watched, setWatched] = useState<{ id: string; live: LiveGame }>();
  const [nothingLive, setNothingLive] = useState(false);
  const update = watched?.live.present.value;
  const over = update?.game?.state === GameState.ENDED || !!watched?.live.refusal.value;

  // Each event of the game starts the wait again.
  useEffect(() => {
    if (!visible.value) return;
    const abort = new AbortController();
    const { signal } = abort;
    async function search() {
      await pause(watched ? (over ? RESULT : STILL) : 0, signal);
      while (!signal.aborted) {
        const answer = await ratingService.getBestGame({}, { signal }).catch(report);
        const id = answer?.game?.id;
        if (answer) setNothingLive(!id);
        if (id && id !== watched?.id)
          return setWatched({ id, live: new LiveGame({ gameId: id, inviteCode: "" }) });
        await pause(SEARCH, signal);
      }
    }
    search();
    return () => abort.abort();
  }, [watched, over, update?.revision, visible.value]);

  if (!watched)
    return (
      <main class="page narrow">
        <h1>{t("watch")}</h1>
        <p class="panel empty" role="status">
          {nothingLive ? t("watch.nothing") : t("loading")}
        </p>
        {nothingLive && (
          <>
            <PlayBots />
            <GameList title={t("watch.replays")} state={GameState.ENDED} replays />
          </>
        )}
      </main>
    );
  return (
    <>
      <aside class="watch-bar">
        <span role="status">
          {t(nothingLive ? "watch.nothing" : over ? "watch.next" : "watch.best")}
        </span>
        <a href={gameLink(watched.id)}>{t("watch.stay")}</a>
      </aside>
      <LiveTable key={watched.id} live={watched.live} />
    </>
  );
}
