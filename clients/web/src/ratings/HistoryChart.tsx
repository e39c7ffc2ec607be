import type { RatingPoint } from "../gen/citadels/v1/rating_pb";
import { t } from "../text";
import { numbers } from "../ui/controls";
import { whole } from "./figures";

const [WIDTH, HEIGHT] = [300, 120];
const MOST_LINES = 5;
const START = { number: 0, rating: 1500, deviation: 300 };

/** The rating at the start and after each game, within a band of one deviation. */
export function HistoryChart(props: { history: RatingPoint[] }) {
  const last = props.history.at(-1);
  if (!last) return null;
  const history = [START, ...props.history];
  const low = Math.min(...history.map((point) => point.rating - point.deviation));
  const high = Math.max(...history.map((point) => point.rating + point.deviation));
  const step = 100 * Math.ceil((high - low) / MOST_LINES / 100);
  const [bottom, top] = [Math.floor(low / step), Math.ceil(high / step)];
  const x = (number: number) => (WIDTH * number) / last.number;
  const y = (rating: number) => (HEIGHT * (top - rating / step)) / (top - bottom);
  const line = (deviations: number) =>
    history.map(({ number, rating, deviation }) => {
      return `${x(number).toFixed(1)},${y(rating + deviations * deviation).toFixed(1)}`;
    });
  const summary = t("ratings.chart.summary", { from: whole(START.rating), to: whole(last.rating) });
  return (
    <figure class="chart rating-chart">
      <figcaption>{t("ratings.chart")}</figcaption>
      <svg viewBox={`-30 -8 ${WIDTH + 36} ${HEIGHT + 24}`} role="img" aria-label={summary}>
        {numbers(bottom, top).map((level) => (
          <g key={level} class="axis">
            <path d={`M0 ${y(level * step)}H${WIDTH}`} />
            <text x="-6" y={y(level * step)} dy="3" text-anchor="end">
              {level * step}
            </text>
          </g>
        ))}
        <text y={HEIGHT + 13}>0</text>
        <text x={WIDTH} y={HEIGHT + 13} text-anchor="end">
          {last.number}
        </text>
        <polygon points={[...line(1), ...line(-1).reverse()].join(" ")} />
        <polyline points={line(0).join(" ")} />
        <circle cx={WIDTH} cy={y(last.rating)} r="3.5" />
      </svg>
    </figure>
  );
}
