/** The parts that districts are drawn from, on a field of 120 by 100. `x` is a part's middle. */
import { arch, disc, rect, row, type Shape } from "./shapes.ts";

export const GROUND = 86;

// These follow the theme and the district's type, so that night falls on the cards.
export const WALL = "var(--wall)";
export const STONE = "var(--stone)";
export const ROOF = "var(--roof)";
export const GLASS = "var(--glass)";
export const LEAF = "var(--leaf)";
export const SHADE = "#2a1a4030";
export const DARK = "#33263a";
export const WOOD = "#7d5033";
export const GOLD = "#f3c34f";
export const WATER = "#4b9cc9";
export const WHITE = "#fffaf0";
export const FIRE = "#f47b35";

export const block = (x: number, width: number, top: number, color = WALL): Shape[] => [
  [color, rect(x - width / 2, top, width, GROUND - top)],
  [SHADE, rect(x + width * 0.26, top, width * 0.24, GROUND - top)],
];

export const gable = (x: number, width: number, eaves: number, rise: number): Shape[] => [
  [ROOF, `M${x - width / 2 - 3} ${eaves}L${x} ${eaves - rise}L${x + width / 2 + 3} ${eaves}z`],
  [SHADE, `M${x + width / 8} ${eaves}L${x} ${eaves - rise}L${x + width / 2 + 3} ${eaves}z`],
  [SHADE, rect(x - width / 2, eaves, width, 2)],
];

export const dome = (x: number, radius: number, foot: number, color = ROOF): Shape[] => [
  [color, arch(x, foot, 2 * radius, radius + 2)],
  [
    SHADE,
    `M${x} ${foot - radius - 2}a${radius} ${radius} 0 0 1 ${radius} ${radius}v2h${-radius / 2}q0 ${-radius} ${-radius / 2} ${-radius - 2}z`,
  ],
  [GOLD, disc(x, foot - radius - 3.5, 2)],
];

export const windows = (
  x: number,
  width: number,
  foot: number,
  count: number,
  height = 8,
): Shape => [GLASS, row(x, width, count, (at) => arch(at, foot, 4.4, height))];

export const door = (x: number, width = 10, height = 15): Shape[] => [
  [SHADE, arch(x, GROUND, width + 4, height + 2)],
  [DARK, arch(x, GROUND, width, height)],
];

export const flag = (x: number, foot: number): Shape[] => [
  [DARK, `M${x} ${foot}v-12`, 1.2],
  [ROOF, `M${x} ${foot - 12}q4-1 6 1t6 1q-3 4-6 3t-6 1z`],
];

/** A hall under a long roof. */
export const hall = (x: number, width: number, eaves: number, rise = 12): Shape[] => [
  ...block(x, width, eaves),
  [ROOF, `M${x - width / 2 - 3} ${eaves}l9 ${-rise}h${width - 12}l9 ${rise}z`],
  [SHADE, `M${x + width / 2 + 3} ${eaves}l-9 ${-rise}l-5 ${rise}z`],
  [SHADE, rect(x - width / 2, eaves, width, 2)],
];

/** A house or tower under a pointed roof. */
export const house = (x: number, width: number, eaves: number, rise: number): Shape[] => [
  ...block(x, width, eaves),
  ...gable(x, width, eaves, rise),
  windows(x, width, eaves + 13, Math.max(1, Math.floor(width / 11))),
];

/** A wall or tower with battlements. */
export function rampart(x: number, width: number, top: number, color = STONE): Shape[] {
  const teeth = Math.max(3, Math.round(width / 8));
  const step = (width - 1) / (teeth - 1);
  return [
    ...block(x, width, top, color),
    [color, rect(x - width / 2 - 2, top - 2, width + 4, 5)],
    [color, row(x, step * teeth, teeth, (at) => rect(at - 2.5, top - 6, 5, 5))],
    [SHADE, rect(x - width / 2, top + 3, width, 2)],
  ];
}

export const portico = (x: number, width: number, top: number, columns: number): Shape[] => [
  [STONE, rect(x - width / 2 + 2, top, width - 4, GROUND - top)],
  [SHADE, rect(x - width / 2 + 2, top, width - 4, GROUND - top)],
  [WALL, row(x, width, columns, (at) => rect(at - 2.4, top, 4.8, GROUND - top))],
  [WALL, rect(x - width / 2, top, width, 4) + rect(x - width / 2 - 3, GROUND - 4, width + 6, 4)],
  ...gable(x, width, top, width / 4),
];

export const tree = (x: number, height: number): Shape[] => [
  [WOOD, `M${x} ${GROUND}v${-height / 2}`, 2.6],
  [
    LEAF,
    disc(x, GROUND - height * 0.72, height * 0.28) +
      disc(x - height / 6, GROUND - height / 2, height / 5) +
      disc(x + height / 6, GROUND - height / 2, height / 5),
  ],
];

export const cypress = (x: number, height: number): Shape => [
  LEAF,
  `M${x - 2} ${GROUND}q-7 ${-height / 3} 2 ${-height}q9 ${(height * 2) / 3} 2 ${height}z`,
];

export const crate = (x: number, foot = GROUND): Shape[] => [
  [WOOD, rect(x - 5, foot - 10, 10, 10)],
  [GOLD, `M${x - 3.5} ${foot - 8.5}h7v7h-7zl7 7`, 0.8],
];

export const stall = (x: number, width: number, top: number): Shape[] => [
  [WOOD, `M${x - width / 2 + 2} ${top}V${GROUND}M${x + width / 2 - 2} ${top}V${GROUND}`, 1.8],
  [WOOD, rect(x - width / 2, GROUND - 9, width, 9)],
  [FIRE, row(x, width - 6, 4, (at) => disc(at, GROUND - 11, 2.6))],
  [WHITE, rect(x - width / 2 - 2, top - 8, width + 4, 9)],
  [ROOF, row(x, width + 12, 4, (at) => `M${at - 2.8} ${top - 8}h5.6v10a2.8 2.8 0 0 1-5.6 0z`)],
];

export const sea: Shape[] = [
  [WATER, rect(0, 82, 120, 18)],
  [WHITE, "M14 90q3-3 6 0t6 0M52 94q3-3 6 0t6 0M90 90q3-3 6 0t6 0", 1],
];
