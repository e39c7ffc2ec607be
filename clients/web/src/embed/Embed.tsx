/** A table for another site's frame. It follows the game as a spectator, and can be wound back. */
import { ExternalLink } from "lucide-preact";
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { hasCatalog } from "../catalog";
import type { Frame } from "../replay/frames";
import { Timeline } from "../replay/Timeline";
import { gameLink } from "../route";
import { Board } from "../table/Board";
import { Dock } from "../table/Dock";
import { LiveGame } from "../table/LiveGame";
import { Playing } from "../table/Playing";
import { Scores } from "../table/Scores";
import { t } from "../text";
import { Problem } from "../ui/Problem";
import { visible } from "../ui/visible";

const query = new URLSearchParams(location.search);
const gameId = location.pathname.split("/").at(-1) ?? "";
const inviteCode = query.get("invite") ?? "";
const live = new LiveGame({ gameId, inviteCode });

function Embed() {
  // Infinity stays with the newest move.
  const [revision, setRevision] = useState(Number(query.get("at")) || Infinity);
  useEffect(() => {
    const abort = new AbortController();
    live.follow(visible.value, abort.signal);
    return () => abort.abort();
  }, [visible.value]);

  const frames = live.updates.value.filter((update): update is Frame => !!update.view);
  const index = Math.max(
    0,
    frames.findLastIndex((each) => each.revision <= revision),
  );
  const frame = frames[index];
  const open = (
    <a class="button quiet" href={gameLink(gameId, inviteCode)}>
      <ExternalLink />
      {t("embed.open")}
    </a>
  );
  if (live.refusal.value || !live.updates.value.length || !hasCatalog.value)
    return <Problem error={live.refusal.value} />;
  if (!frame)
    return (
      <main class="page stack">
        <h1>{t("embed.not_started")}</h1>
        {open}
      </main>
    );
  const { game, view } = frame;
  const seek = (to: number) =>
    setRevision(to >= frames.length - 1 ? Infinity : (frames[to]?.revision ?? revision));
  return (
    <Playing game={game} view={view} seat={0}>
      <Board
        updates={frames.slice(0, index + 1)}
        menu={open}
        above={
          game.results.length > 0 && (
            <div class="panel">
              <Scores update={frame} />
            </div>
          )
        }
      >
        {view.prompt && <Dock update={frame} />}
        <Timeline frames={frames} index={index} seek={seek} />
      </Board>
    </Playing>
  );
}

export const start = () => render(<Embed />, document.getElementById("app") as HTMLElement);
