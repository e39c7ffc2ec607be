import { ChartLine, Download } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { gameService, persist, replayService, token } from "../api";
import { ReviewPanel } from "../review/ReviewPanel";
import { useReview } from "../review/useReview";
import { gameLink, link, type PageProps } from "../route";
import { shareLink } from "../share";
import { Board } from "../table/Board";
import { Dock } from "../table/Dock";
import type { Address } from "../table/LiveGame";
import { Playing } from "../table/Playing";
import { Scores } from "../table/Scores";
import { mySeat, seatName } from "../table/seats";
import { language, t } from "../text";
import { StandingsLink } from "../tournaments/AfterTable";
import { useAddress } from "../ui/address";
import { CopyField, IconButton } from "../ui/controls";
import { useAction } from "../ui/notice";
import { Problem } from "../ui/Problem";
import { usePolled } from "../ui/polled";
import { wide } from "../ui/wide";
import { PointsChart } from "./Chart";
import { ForkButton, ForkDialog, type ForkPoint } from "./Fork";
import { ForkOrigin } from "./ForkOrigin";
import { concealed, type Eyes, eyesFrom, type Frame, load } from "./frames";
import { Timeline } from "./Timeline";

async function download(address: Address) {
  const { record } = await replayService.exportGame(address);
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([record.slice()], { type: "application/jsonl" }));
  anchor.download = `citadels-${address.gameId}.jsonl`;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}

/** The code of a private game, which its players need for a link though not to see it. */
function useInviteCode(address: Address) {
  const { value } = usePolled((signal) => gameService.getGame(address, { signal }));
  // A tournament's code opens its tables, and leads back to it.
  const code = value?.update?.game?.tournamentId ? address.inviteCode : "";
  return code || value?.inviteCode || address.inviteCode;
}

export function ReplayPage({ address, query }: PageProps) {
  const [eyes, setEyes] = useState(eyesFrom(query.get("view")));
  const [revision, setRevision] = useState(Number(query.get("at")) || 0);
  const [loaded, setLoaded] = useState<{ eyes: Eyes; frames: Frame[] }>({ eyes, frames: [] });
  const [error, setError] = useState<unknown>();
  const [reviewing, setReviewing] = useState(query.has("review"));
  const [review, retry] = useReview(address, reviewing);
  const [forking, setForking] = useState<ForkPoint>();
  const invite = useInviteCode(address);
  const act = useAction();

  useEffect(() => {
    const abort = new AbortController();
    setError(undefined);
    persist(() => load(address, eyes, abort.signal), abort.signal).then(
      (frames) =>
        frames.length
          ? setLoaded({ eyes, frames })
          : location.replace(gameLink(address.gameId, address.inviteCode)),
      (refusal) => abort.signal.aborted || setError(refusal),
    );
    return () => abort.abort();
  }, [eyes, language.value, token.value]);

  const frames = useMemo(
    () => (loaded.eyes === eyes ? loaded.frames : loaded.frames.map(concealed)),
    [loaded, eyes],
  );
  const index = Math.max(
    0,
    frames.findLastIndex((each) => each.revision <= revision),
  );
  const frame = frames[index];
  const point = { invite, at: frame?.revision, view: eyes, review: Number(reviewing) };
  useAddress(frame && link(`replay/${address.gameId}`, point));

  if (!frame || error) return <Problem error={error} />;
  const { game, view } = frame;
  const seek = (to: number) => setRevision(frames[to]?.revision ?? revision);
  const position = { frames, index, seek };
  const playOn = (seat: number, at = index) => setForking({ frame: frames[at] ?? frame, seat });
  const linkField = (
    <CopyField label={t("replay.link")} value={shareLink("game", game.id, point)} />
  );
  const save = act(() => download(address));
  const panel = reviewing && (
    <ReviewPanel {...position} review={review} retry={retry} playOn={playOn} />
  );
  return (
    <Playing game={game} view={view} seat={frame.seat}>
      <Board
        updates={frames.slice(0, index + 1)}
        menu={
          <>
            {game.tournamentId && !game.imported && <StandingsLink game={game} atItsRound />}
            {(reviewing || !!frames.at(-1)?.game.endReason) && (
              <button
                type="button"
                class="button quiet reviewing"
                aria-pressed={reviewing}
                onClick={() => setReviewing(!reviewing)}
              >
                <ChartLine />
                {t("review")}
              </button>
            )}
            <ForkButton
              disabled={!view.prompt}
              onClick={() => playOn(mySeat(game)?.seat || frame.seat || view.prompt?.seat || 1)}
            />
          </>
        }
        above={
          <>
            {!wide.value && panel}
            {view.result && (
              <div class="panel">
                <Scores update={frame} />
              </div>
            )}
          </>
        }
        aside={
          wide.value && panel ? (
            <>
              {panel}
              <section class="panel keepsakes">
                {linkField}
                <IconButton icon={Download} label={t("replay.download")} onClick={save} />
              </section>
            </>
          ) : (
            <section class="panel stack">
              {game.imported && <p class="hint">{t("replay.imported")}</p>}
              <ForkOrigin game={game} />
              {!reviewing && <PointsChart {...position} />}
              {linkField}
              <button type="button" class="button quiet" onClick={save}>
                <Download />
                {t("replay.download")}
              </button>
            </section>
          )
        }
      >
        {view.prompt && <Dock update={frame} />}
        <Timeline {...position}>
          <select
            class="eyes"
            aria-label={t("replay.eyes")}
            title={t("replay.eyes")}
            value={eyes}
            onChange={(event) => setEyes(eyesFrom(event.currentTarget.value))}
          >
            <option value="open">{t("replay.open")}</option>
            <option value="spectator">{t("replay.spectator")}</option>
            {game.seats.map(({ seat }) => (
              <option key={seat} value={seat}>
                {seatName(game, seat)}
              </option>
            ))}
          </select>
        </Timeline>
      </Board>
      {forking && (
        <ForkDialog {...forking} address={address} onClose={() => setForking(undefined)} />
      )}
    </Playing>
  );
}
