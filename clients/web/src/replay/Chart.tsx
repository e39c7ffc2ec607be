import { useTable } from "../table/context";
import { Shield, seatName } from "../table/seats";
import { t } from "../text";
import { numbers } from "../ui/controls";
import { type Frame, roundStarts } from "./frames";

const [WIDTH, HEIGHT, LEFT, RIGHT] = [256, 110, 30, 8];
/** How near a press must come to a mark to mean it, in the drawing's units. */
const REACH = 6;
const SHAPES = {
  ring: "m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0",
  diamond: "m0-4.5 4.5 4.5-4.5 4.5-4.5-4.5z",
};
const POINTS_APART = 10;

interface Position {
  frames: Frame[];
  index: number;
  seek: (index: number) => void;
}

interface Props extends Position {
  title: string;
  /** Each seat's value at each frame. They may stop short of the last frame. */
  values: number[][];
  /** The values that get a level line, rising from 0. */
  grid: number[];
  format: (value: number) => string;
  /** A seat whose line stands out. */
  stressed?: number;
  marks?: { shape: keyof typeof SHAPES; index: number; seat: number }[];
}

/** A line for each seat over the game. Pressing it goes to that point. */
export function Chart(props: Props) {
  const { title, frames, index, seek, values, grid, format, stressed, marks = [] } = props;
  const last = frames.length - 1;
  const x = (at: number) => (WIDTH * at) / (last || 1);
  const y = (value = 0) => HEIGHT * (1 - value / (grid.at(-1) ?? 1));
  const point = (at: number, seat: number) =>
    `${x(at).toFixed(1)},${y(values[at]?.[seat - 1]).toFixed(1)}`;
  // The stressed seat is drawn last, so that nothing covers it.
  const seats = numbers(1, values[0]?.length ?? 0).sort(
    (one, other) => Number(one === stressed) - Number(other === stressed),
  );

  function press({ clientX, clientY, currentTarget }: MouseEvent) {
    const toDrawing = (currentTarget as SVGSVGElement).getScreenCTM()?.inverse();
    const pressed = new DOMPoint(clientX, clientY).matrixTransform(toDrawing).x;
    const away = (at: number) => Math.abs(x(at) - pressed);
    const near = marks.map((mark) => mark.index).filter((at) => away(at) <= REACH);
    const among = near.length ? near : numbers(0, last);
    seek(among.reduce((one, other) => (away(other) < away(one) ? other : one)));
  }

  return (
    <figure class="chart">
      <figcaption>{title}</figcaption>
      <svg
        viewBox={`${-LEFT} -8 ${LEFT + WIDTH + RIGHT} ${HEIGHT + 26}`}
        aria-hidden="true"
        onClick={press}
      >
        {grid.map((value) => (
          <g key={value} class="axis">
            <path d={`M0 ${y(value)}H${WIDTH}`} />
            <text x="-7" y={y(value)} dy="3" text-anchor="end">
              {format(value)}
            </text>
          </g>
        ))}
        {roundStarts(frames).map((start) => (
          <text key={start} x={x(start)} y={HEIGHT + 16} text-anchor="middle">
            {frames[start]?.view.round}
          </text>
        ))}
        <path class="cursor" d={`M${x(index)} 0V${HEIGHT}`} />
        {seats.map((seat) => (
          <polyline
            key={seat}
            data-seat={seat}
            class={stressed && seat !== stressed ? "faint" : undefined}
            points={values.map((_, at) => point(at, seat)).join(" ")}
          />
        ))}
        {marks.map(({ shape, index: at, seat }) => (
          <path
            key={`${shape} ${at}`}
            class={shape}
            data-seat={seat}
            d={`M${point(at, seat)}${SHAPES[shape]}`}
          />
        ))}
        {values[index] &&
          seats.map((seat) => (
            <g
              key={seat}
              class="now"
              data-seat={seat}
              transform={`translate(${point(index, seat)})`}
            >
              <circle r="6" />
              <text dy="3.2">{seat}</text>
            </g>
          ))}
      </svg>
      <SeatValues label={title} values={values[index] ?? []} format={format} />
    </figure>
  );
}

/** A figure beside each seat's shield. A seat with none yet gets a dash. */
export function SeatValues(props: { label: string; values: number[] } & Pick<Props, "format">) {
  const { game } = useTable();
  return (
    <ul class="seat-values" aria-label={props.label}>
      {game.seats.map(({ seat }) => {
        const value = props.values[seat - 1];
        return (
          <li key={seat} title={seatName(game, seat)}>
            <Shield seat={seat} />
            <span class="unseen">{seatName(game, seat)} </span>
            {value === undefined ? "–" : props.format(value)}
          </li>
        );
      })}
    </ul>
  );
}

/** Each seat's points over the game, as far as this viewer could know them. */
export function PointsChart(position: Position) {
  const values = position.frames.map(({ view }) =>
    view.seats.map(
      ({ seat, points }) => view.secrets.find((secrets) => secrets.seat === seat)?.points ?? points,
    ),
  );
  const top = Math.ceil(Math.max(1, ...values.flat()) / POINTS_APART);
  const grid = numbers(0, top).map((line) => line * POINTS_APART);
  return (
    <Chart {...position} title={t("replay.chart")} values={values} grid={grid} format={String} />
  );
}
