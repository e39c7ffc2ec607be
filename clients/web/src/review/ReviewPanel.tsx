/** The replay's chances, its key moments, and the verdict on the decision that is on show. */
import { ChevronLeft, ChevronRight, Circle, Diamond } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { Chart } from "../replay/Chart";
import { ForkButton } from "../replay/Fork";
import type { Frame } from "../replay/frames";
import { useTable } from "../table/context";
import { mySeat, seatName } from "../table/seats";
import { t } from "../text";
import { IconButton, Select } from "../ui/controls";
import { explain } from "../ui/notice";
import { percent } from "./percent";
import { type KeyMoment, keyMomentsOf, type Step, stepsOf, swingOf } from "./steps";
import type { Review } from "./useReview";
import "./review.css";

interface Props {
  review: Review;
  retry: () => void;
  frames: Frame[];
  index: number;
  seek: (index: number) => void;
  /** Offers a new game from the frame on show, in that seat. */
  playOn: (seat: number) => void;
}

const SHAPES = { mistake: "ring", turning_point: "diamond" } as const;

export function ReviewPanel({ review, retry, frames, index, seek, playOn }: Props) {
  const { game } = useTable();
  const [chosen, setChosen] = useState<number>();
  const judged = chosen ?? mySeat(game)?.seat ?? 0;
  const steps = useMemo(() => stepsOf(frames, review.moments, review.done), [frames, review]);
  const keyMoments = keyMomentsOf(steps, judged);
  const stops = keyMoments.map(({ step }) => step.index);
  const step = steps[index];
  return (
    <section class="review panel" aria-label={t("review")} aria-busy={!review.done}>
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
      <div class="judgement" role="status">
        {step?.turnedFrom && <TurningPoint step={step} />}
        {step && <Decision step={step} playOn={playOn} />}
      </div>
      <KeyMoments keyMoments={keyMoments} index={index} seek={seek} />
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

function Decision({ step: { seat, verdict }, playOn }: { step: Step } & Pick<Props, "playOn">) {
  const { game } = useTable();
  if (!verdict?.played || !verdict.best) return null;
  const { played, best, winChance, loss, mistake } = verdict;
  const chose = { name: seatName(game, seat), move: played.label, chance: percent(winChance) };
  const better = { move: best.label, chance: percent(winChance + loss) };
  const kind = mistake ? "better" : best.notation === played.notation ? "best" : "close_call";
  return (
    <>
      <p>
        {mistake && <Kind kind="mistake" />} {t("review.chose", chose)}
      </p>
      <p class={mistake ? "better" : "hint"}>{t(`review.${kind}`, better)}</p>
      {mistake && <ForkButton onClick={() => playOn(seat)} />}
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
