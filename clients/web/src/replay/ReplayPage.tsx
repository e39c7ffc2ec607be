import { Download } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { persist, replayService, token } from "../api";
import type { View } from "../gen/citadels/v1/board_pb";
import type { Game, Update } from "../gen/citadels/v1/table_pb";
import { absolute, gameLink, link } from "../route";
import { Board } from "../table/Board";
import { Dock } from "../table/Dock";
import type { Address } from "../table/LiveGame";
import { Playing } from "../table/Playing";
import { Scores } from "../table/Scores";
import { seatName } from "../table/seats";
import { language, t } from "../text";
import { CopyField, Select } from "../ui/controls";
import { useAction } from "../ui/notice";
import { Problem } from "../ui/Problem";
import { Chart } from "./Chart";
import { Fork } from "./Fork";
import { type Frame, Timeline } from "./Timeline";

/** `eyes` is "open", "spectator" or a seat's number. */
async function load(address: Address, eyes: string, signal: AbortSignal): Promise<Frame[]> {
  const kind =
    Number(eyes) > 0
      ? ({ case: "seat", value: Number(eyes) } as const)
      : ({ case: eyes === "spectator" ? "spectator" : "open", value: true } as const);
  const request = { ...address, perspective: { kind }, language: language.peek() };
  const updates: (Update | undefined)[] = [];
  for await (const { update } of replayService.replayGame(request, { signal }))
    updates.push(update);
  return updates.filter((update): update is Update & { game: Game; view: View } => !!update?.view);
}

async function download(address: Address) {
  const { record } = await replayService.exportGame(address);
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([record.slice()], { type: "application/jsonl" }));
  anchor.download = `citadels-${address.gameId}.jsonl`;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}

export function ReplayPage({ address, query }: { address: Address; query: URLSearchParams }) {
  const [eyes, setEyes] = useState(query.get("view") ?? "open");
  const [revision, setRevision] = useState(Number(query.get("at")) || 0);
  const [frames, setFrames] = useState<Frame[]>([]);
  const [error, setError] = useState<unknown>();
  const act = useAction();

  useEffect(() => {
    const abort = new AbortController();
    setError(undefined);
    persist(() => load(address, eyes, abort.signal), abort.signal).then(
      (loaded) =>
        loaded.length
          ? setFrames(loaded)
          : location.replace(gameLink(address.gameId, address.inviteCode)),
      (refusal) => abort.signal.aborted || setError(refusal),
    );
    return () => abort.abort();
  }, [eyes, language.value, token.value]);

  const index = Math.max(
    0,
    frames.findLastIndex((each) => each.revision <= revision),
  );
  const frame = frames[index];
  const here = link(`replay/${address.gameId}`, {
    invite: address.inviteCode,
    at: frame?.revision,
    view: eyes,
  });
  useEffect(() => {
    // Browsers refuse to change the address as often as a slider moves.
    const timer = setTimeout(() => frame && history.replaceState(null, "", here), 200);
    return () => clearTimeout(timer);
  }, [here]);

  if (!frame || error) return <Problem error={error} />;
  const { game, view } = frame;
  const seek = (to: number) => setRevision(frames[to]?.revision ?? revision);
  return (
    <Playing game={game} view={view} seat={frame.seat}>
      <Board
        updates={frames.slice(0, index + 1)}
        menu={view.prompt && <Fork address={address} frame={frame} />}
        above={
          view.result && (
            <div class="panel">
              <Scores result={view.result} />
            </div>
          )
        }
        aside={
          <section class="panel stack">
            <Select
              label={t("replay.eyes")}
              value={eyes}
              onChange={setEyes}
              options={[
                ["open", t("replay.open")],
                ["spectator", t("replay.spectator")],
                ...game.seats.map(({ seat }) => [`${seat}`, seatName(game, seat)] as const),
              ]}
            />
            <Chart frames={frames} index={index} />
            <CopyField label={t("replay.link")} value={absolute(here)} />
            <button type="button" class="button quiet" onClick={act(() => download(address))}>
              <Download />
              {t("replay.download")}
            </button>
          </section>
        }
      >
        {view.prompt && <Dock update={frame} />}
        <Timeline frames={frames} index={index} seek={seek} />
      </Board>
    </Playing>
  );
}
