import { Shield, seatName } from "../table/seats";
import { t } from "../text";
import { numbers } from "../ui/controls";
import { type Frame, roundStarts } from "./frames";

const [WIDTH, HEIGHT, STEP] = [260, 110, 10];

const pointsOf = ({ view }: Frame, seat: number) =>
  view.secrets.find((secrets) => secrets.seat === seat)?.points ??
  view.seats[seat - 1]?.points ??
  0;

/** Each seat's points over the game, as far as this viewer could know them. */
export function Chart({ frames, index }: { frames: Frame[]; index: number }) {
  const frame = frames[index] as Frame;
  const lines = frame.game.seats.map(({ seat }) => ({
    seat,
    points: frames.map((each) => pointsOf(each, seat)),
  }));
  const top = Math.ceil(Math.max(1, ...lines.flatMap((line) => line.points)) / STEP);
  const x = (at: number) => ((WIDTH * at) / (frames.length - 1 || 1)).toFixed(1);
  const y = (points: number) => (HEIGHT * (1 - points / (top * STEP))).toFixed(1);
  return (
    <figure class="chart">
      <figcaption>{t("replay.chart")}</figcaption>
      <svg viewBox={`-22 -8 ${WIDTH + 28} ${HEIGHT + 24}`} aria-hidden="true">
        {numbers(0, top).map((step) => (
          <g key={step} class="axis">
            <path d={`M0 ${y(step * STEP)}H${WIDTH}`} />
            <text x="-6" y={y(step * STEP)} dy="3" text-anchor="end">
              {step * STEP}
            </text>
          </g>
        ))}
        {roundStarts(frames).map((start) => (
          <text key={start} x={x(start)} y={HEIGHT + 13} text-anchor="middle">
            {frames[start]?.view.round}
          </text>
        ))}
        <path class="cursor" d={`M${x(index)} 0V${HEIGHT}`} />
        {lines.map(({ seat, points }) => (
          <g key={seat} data-seat={seat}>
            <polyline points={points.map((value, at) => `${x(at)},${y(value)}`).join(" ")} />
            <circle cx={x(index)} cy={y(points[index] ?? 0)} r="3.5" />
          </g>
        ))}
      </svg>
      <ul>
        {lines.map(({ seat, points }) => (
          <li key={seat} title={seatName(frame.game, seat)}>
            <Shield seat={seat} />
            <span class="unseen">{seatName(frame.game, seat)}</span>
            {points[index]}
          </li>
        ))}
      </ul>
    </figure>
  );
}
