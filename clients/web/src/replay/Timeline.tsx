import { ChevronLeft, ChevronRight, Pause, Play, SkipBack, SkipForward } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { View } from "../gen/citadels/v1/board_pb";
import type { Game, Update } from "../gen/citadels/v1/table_pb";
import { t } from "../text";
import { IconButton } from "../ui/controls";

/** An update of a game that has started. */
export type Frame = Update & { game: Game; view: View };

const PACE = 900;
const SPEEDS = [1, 2, 4];

/** The index of each round's first frame. */
export const roundStarts = (frames: Frame[]) =>
  frames.flatMap((frame, index) =>
    frame.view.round === frames[index - 1]?.view.round ? [] : [index],
  );

export function Timeline({
  frames,
  index,
  seek,
}: {
  frames: Frame[];
  index: number;
  seek: (index: number) => void;
}) {
  const [wanted, setWanted] = useState(false);
  const [speed, setSpeed] = useState(1);
  const last = frames.length - 1;
  const playing = wanted && index < last;
  const starts = roundStarts(frames);

  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => seek(index + 1), PACE / speed);
    return () => clearTimeout(timer);
  }, [playing, index, speed]);

  function jump(to: number) {
    setWanted(false);
    seek(to);
  }
  function toggle() {
    if (index === last) seek(0);
    setWanted(!playing);
  }

  return (
    <section class="timeline panel" aria-label={t("replay")}>
      <div class="transport">
        <IconButton
          icon={SkipBack}
          label={t("replay.previous_round")}
          onClick={() => jump(starts.findLast((start) => start < index) ?? 0)}
        />
        <IconButton
          icon={ChevronLeft}
          label={t("replay.previous")}
          onClick={() => jump(index - 1)}
        />
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? t("replay.pause") : t("replay.play")}
          onClick={toggle}
        />
        <IconButton icon={ChevronRight} label={t("replay.next")} onClick={() => jump(index + 1)} />
        <IconButton
          icon={SkipForward}
          label={t("replay.next_round")}
          onClick={() => jump(starts.find((start) => start > index) ?? last)}
        />
        <select
          aria-label={t("replay.speed")}
          value={speed}
          onChange={(event) => setSpeed(Number(event.currentTarget.value))}
        >
          {SPEEDS.map((each) => (
            <option key={each} value={each}>
              {each}×
            </option>
          ))}
        </select>
      </div>
      <div class="slider">
        <input
          type="range"
          min={0}
          max={last}
          value={index}
          aria-label={t("replay.position")}
          aria-valuetext={t("replay.at", { round: frames[index]?.view.round ?? 0, move: index })}
          onInput={(event) => jump(event.currentTarget.valueAsNumber)}
        />
        <svg aria-hidden="true">
          {starts.map((start) => (
            <text key={start} x={`${(100 * start) / (last || 1)}%`} y="12">
              {frames[start]?.view.round}
            </text>
          ))}
        </svg>
      </div>
    </section>
  );
}
