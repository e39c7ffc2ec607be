import { ChevronLeft, ChevronRight, Pause, Play, SkipBack, SkipForward } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { t } from "../text";
import { IconButton } from "../ui/controls";
import { type Frame, roundStarts } from "./frames";

const PACE = 900;
const SPEEDS = [1, 2, 4];
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  frames: Frame[];
  index: number;
  seek: (index: number) => void;
  /** What goes beside the buttons. */
  children?: ComponentChildren;
}

export function Timeline({ frames, index, seek, children }: Props) {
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

  useLayoutEffect(() => {
    function step({ key, target, altKey, ctrlKey, metaKey }: KeyboardEvent) {
      const taken = (target as Element).closest("input, select, textarea, dialog");
      if (ARROWS[key] && !(taken || altKey || ctrlKey || metaKey)) jump(index + ARROWS[key]);
    }
    addEventListener("keydown", step);
    return () => removeEventListener("keydown", step);
  });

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
        {children}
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
