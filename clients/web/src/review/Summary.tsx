/** What a review opens on: a seat's accuracy and costliest moves, or every seat's accuracy. */
import type { SeatSummary } from "../gen/citadels/v1/review_pb";
import { SeatValues } from "../replay/Chart";
import { ForkButton } from "../replay/Fork";
import { useTable } from "../table/context";
import { seatName } from "../table/seats";
import { t } from "../text";
import { percent } from "./percent";
import type { Step } from "./steps";

interface Props {
  summaries: SeatSummary[];
  /** The seat, or 0 for all. */
  judged: number;
  steps: Step[];
  index: number;
  show: (index: number) => void;
  playOn: (seat: number, index: number) => void;
}

export function Summary({ summaries, judged, steps, index, show, playOn }: Props) {
  const { game } = useTable();
  const own = summaries.find(({ seat }) => seat === judged);
  if (!own) {
    const accuracies: number[] = [];
    for (const { seat, accuracy } of summaries) accuracies[seat - 1] = accuracy;
    return (
      <div class="summary">
        <h2>{t("review.accuracy")}</h2>
        <SeatValues label={t("review.accuracy")} values={accuracies} format={percent} />
      </div>
    );
  }
  const { accuracy, decisions, costliest } = own;
  const costly = costliest.flatMap((revision) => steps.filter((step) => step.next === revision));
  const counts = { count: Math.round(accuracy * decisions), all: decisions };
  return (
    <div class="summary">
      <h2>{t("review.accuracy_of", { name: seatName(game, judged), share: percent(accuracy) })}</h2>
      <p class="hint">{t("review.accurate", counts)}</p>
      {costly.length > 0 && (
        <ol aria-label={t("review.costliest")}>
          {costly.map(({ index: at, round, verdict }) => (
            <li key={at}>
              <button type="button" aria-current={at === index} onClick={() => show(at)}>
                <b class="kind" data-kind={verdict?.mistake ? "mistake" : undefined}>
                  {percent(-(verdict?.loss ?? 0))}
                </b>
                <span class="name">
                  {t("review.in_round", { round, move: verdict?.played?.label ?? "" })}
                </span>
              </button>
              <ForkButton onClick={() => playOn(judged, at)} />
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
