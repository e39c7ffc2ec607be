import { memo } from "preact/compat";
import { portraits, stranger } from "./characters";
import { plainHouse, scenes } from "./districts";
import { GROUND } from "./masonry";
import { arch, disc, rect, type Shape, Shapes } from "./shapes";

const landscape: Shape[] = [
  ["var(--sun)", disc(78, 40, 26)],
  ["var(--hill)", "M0 68q18-18 40-4t42-4t38 2v38H0z"],
  ["var(--ground)", rect(0, GROUND - 1, 120, 16)],
];

const alcove: Shape[] = [
  ["#ffffff24", arch(50, 100, 84, 96)],
  ["#ffffff30", disc(50, 44, 31)],
];

export const Scene = memo(({ id }: { id: string }) => (
  <svg
    class="art scene"
    viewBox="0 0 120 96"
    preserveAspectRatio="xMidYMax slice"
    aria-hidden="true"
  >
    <Shapes shapes={[...landscape, ...(scenes[id] ?? plainHouse)]} />
  </svg>
));

export const Portrait = memo(({ id, close }: { id: string; close?: boolean }) => (
  <svg
    class="art portrait"
    viewBox={close ? "14 8 72 72" : "0 0 100 100"}
    preserveAspectRatio="xMidYMax slice"
    aria-hidden="true"
  >
    <Shapes shapes={[...alcove, ...(portraits[id] ?? stranger)]} />
  </svg>
));

const SKYLINE = [
  ["watchtower", "military"],
  ["harbor", "trade"],
  ["manor", "noble"],
  ["observatory", "unique"],
  ["tavern", "trade"],
  ["cathedral", "religious"],
  ["castle", "noble"],
  ["school_of_magic", "unique"],
  ["town_hall", "trade"],
  ["fortress", "military"],
  ["church", "religious"],
  ["palace", "noble"],
  ["park", "unique"],
] as const;

export const Skyline = memo(() => (
  <svg
    class="skyline"
    viewBox="0 0 1300 92"
    preserveAspectRatio="xMidYMax slice"
    aria-hidden="true"
  >
    <path class="hills" d="M0 60q90-50 200-14t220-10t240 6t220-8t220 10t200-6v60H0z" />
    {SKYLINE.map(([id, type], index) => (
      <g data-type={type} transform={`translate(${index * 100 - 10})`}>
        <Shapes shapes={scenes[id] ?? plainHouse} />
      </g>
    ))}
    <path class="ground" d={rect(0, GROUND - 4, 1300, 20)} />
  </svg>
));
