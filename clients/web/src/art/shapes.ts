/** A path with its colour: filled, or stroked if it has a width. */
export type Shape = readonly [color: string, path: string, width?: number];

export const rect = (x: number, y: number, width: number, height: number) =>
  `M${x} ${y}h${width}v${height}h${-width}z`;

export const disc = (x: number, y: number, radius: number) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;

export const arch = (x: number, foot: number, width: number, height: number) =>
  `M${x - width / 2} ${foot}v${width / 2 - height}a${width / 2} ${width / 2} 0 0 1 ${width} 0V${foot}z`;

export const spark = (x: number, y: number, r: number) =>
  `M${x} ${y - r}q0 ${r} ${r} ${r}q${-r} 0 ${-r} ${r}q0 ${-r} ${-r} ${-r}q${r} 0 ${r} ${-r}z`;

/** Joins `count` paths, drawn at even steps across a width that is centred on `x`. */
export const row = (x: number, width: number, count: number, draw: (x: number) => string) =>
  Array.from({ length: count }, (_, i) => draw(x - width / 2 + (width * (i + 0.5)) / count)).join(
    "",
  );
