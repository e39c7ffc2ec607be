/** The replay's chances, its key moments, and the verdict on the decision that is on show. */
import { ChevronLeft, ChevronRight, Circle, Diamond } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Chart } from "../replay/Chart";
import { ForkButton } from "../replay/Fork";
import type { Frame } from "../replay/frames";
import { useTable } from "../table/context";
import { mySeat, seatName } from "../table/seats";
import { t } from "../text";
import { IconButton, Select } from "../ui/controls";
import { explain } from "../ui/notice";
import { wide } from "../ui/wide";
import { percent } from "./percent";
import { Summary } from "./Summary";
import { type KeyMoment, keyMomentsOf, type Step, stepsOf, swingOf } from "./steps";
import type { Review } from "./useReview";
import "./review.css";

interface Props {
  review: Review;
  retry: () => void;
  frames: Frame[];
  index: number;
  seek: (index: number) => void;
  /** Offers a new game from a frame, in that seat. */
  playOn: (seat: number, index: number) => void;
}

/** How far the chart may be from a verdict's chance before the verdict says why. */
const DISAGREEMENT = 0.06;
const SHAPES = { mistake: "ring", turning_point: "diamond" } as const;

export function ReviewPanel({ review, retry, frames, index, seek, playOn }: Props) {
  const { game } = useTable();
  const [chosen, setChosen] = useState<number>();
  const judged = chosen ?? mySeat(game)?.seat ?? 0;
  const steps = useMemo(() => stepsOf(frames, review.moments, review.done), [frames, review]);
  const keyMoments = keyMomentsOf(steps, judged);
  const stops = keyMoments.map(({ step }) => step.index);
  const step = steps[index];
  const judgement = useRef<HTMLDivElement>(null);
  const [presses, setPresses] = useState(0);
  useLayoutEffect(() => {
    // On a phone, the foot of the screen is covered by the timeline.
    if (presses) judgement.current?.scrollIntoView({ block: wide.value ? "nearest" : "start" });
  }, [presses]);
  /** Goes to the frame of a row, and brings its verdict into view. */
  function show(at: number) {
    seek(at);
    setPresses(presses + 1);
  }
  return (
    <section class="review panel" aria-label={t("review")} aria-busy={!review.done}>
      {!!review.summaries?.length && (
        <Summary summaries={review.summaries} {...{ judged, steps, index, show, playOn }} />
      )}
      <Chart
        title={t("review.chart")}
        frames={frames}
        index={index}
        seek={seek}
        values={steps.map(({ chances }) => chances)}
        grid={[0, 0.25, 0.5, 0.75, 1]}
        format={percent}
        stressed={judged}
        marks={keyMoments.map(({ kind, step, seat }) => ({
          shape: SHAPES[kind],
          index: step.index,
          seat,
        }))}
      />
      {review.refusal ? (
        <div class="buttons">
          <p class="fault" role="alert">
            {explain(review.refusal)}
          </p>
          <button type="button" class="button" onClick={retry}>
            {t("review.retry")}
          </button>
        </div>
      ) : (
        !review.done && (
          <label class="progress">
            {t("review.progress")}
            <progress max={frames.length} value={steps.length} />
          </label>
        )
      )}
      <div class="inline">
        <Select
          label={t("review.whose")}
          value={judged}
          onChange={setChosen}
          options={[
            [0, t("review.everyone")],
            ...game.seats.map(({ seat }) => [seat, seatName(game, seat)] as const),
          ]}
        />
        <IconButton
          icon={ChevronLeft}
          label={t("review.previous")}
          onClick={() => seek(stops.findLast((stop) => stop < index) ?? stops.at(-1) ?? index)}
        />
        <IconButton
          icon={ChevronRight}
          label={t("review.next")}
          onClick={() => seek(stops.find((stop) => stop > index) ?? stops[0] ?? index)}
        />
      </div>
      <div ref={judgement} class="judgement" role="status">
        {step?.turnedFrom && <TurningPoint step={step} />}
        {step && <Decision step={step} following={steps[index + 1]} playOn={playOn} />}
      </div>
      <KeyMoments keyMoments={keyMoments} index={index} seek={show} />
    </section>
  );
}

function Kind({ kind, text }: { kind: KeyMoment["kind"]; text?: string }) {
  return (
    <b class="kind" data-kind={kind}>
      {kind === "mistake" ? <Circle /> : <Diamond />}
      {text ?? t(`review.${kind}`)}
    </b>
  );
}

function TurningPoint({ step }: { step: Step }) {
  const { seat, before, after } = swingOf(step);
  const name = seatName(useTable().game, seat);
  return (
    <p>
      <Kind kind="turning_point" />{" "}
      {t("review.swing", { name, before: percent(before), after: percent(after) })}
    </p>
  );
}

function Decision(props: { step: Step; following?: Step } & Pick<Props, "playOn">) {
  const { step, following, playOn } = props;
  const { game } = useTable();
  const { seat, verdict, chances, index } = step;
  if (!verdict?.played || !verdict.best) return null;
  const { played, best, winChance, loss, mistake, reason, alreadyLost } = verdict;
  const chose = { name: seatName(game, seat), move: played.label };
  if (alreadyLost || best.notation === played.notation)
    return (
      <>
        <p>{t("review.chose", chose)}</p>
        <p class="hint">{t(alreadyLost ? "review.already_lost" : "review.best")}</p>
      </>
    );
  const better = { move: best.label, chance: percent(winChance + loss) };
  const [before, after] = [chances[seat - 1] ?? 0, following?.chances[seat - 1] ?? winChance];
  const apart = Math.max(Math.abs(winChance + loss - before), Math.abs(winChance - after));
  return (
    <>
      <p>
        {mistake && <Kind kind="mistake" />}{" "}
        {t("review.chose_for", { ...chose, chance: percent(winChance) })}
      </p>
      <p class={mistake ? "better" : "hint"}>
        {t(mistake ? "review.better" : "review.close_call", better)}
      </p>
      {mistake && <p>{reason}</p>}
      {apart > DISAGREEMENT && (
        <p class="hint">
          {t("review.chart_differs", { before: percent(before), after: percent(after) })}
        </p>
      )}
      {mistake && <ForkButton onClick={() => playOn(seat, index)} />}
    </>
  );
}

function KeyMoments(props: { keyMoments: KeyMoment[] } & Pick<Props, "index" | "seek">) {
  const { game } = useTable();
  return (
    <details>
      <summary>
        {(["mistake", "turning_point"] as const).map((kind) => {
          const count = props.keyMoments.filter((each) => each.kind === kind).length;
          return <Kind key={kind} kind={kind} text={t(`review.${kind}s`, { count })} />;
        })}
      </summary>
      <ol aria-label={t("review.key_moments")}>
        {props.keyMoments.map(({ kind, step, seat, change }) => (
          <li key={`${kind} ${step.index}`}>
            <button
              type="button"
              aria-current={step.index === props.index}
              onClick={() => props.seek(step.index)}
            >
              <Kind kind={kind} text={t("round", { round: step.round })} />
              <span class="unseen">{t(`review.${kind}`)}</span>
              <span class="name">{seatName(game, seat)}</span>
              {percent(change, "always")}
            </button>
          </li>
        ))}
      </ol>
    </details>
  );
}
