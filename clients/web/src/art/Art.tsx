import { memo } from "preact/compat";
import { alcove, landscape, SKYLINE } from "./backdrops";
import { portraits, stranger } from "./characters";
import { plainHouse, scenes } from "./districts";
import { GROUND } from "./masonry";
import { rect, type Shape } from "./shapes";

function Shapes({ shapes }: { shapes: Shape[] }) {
  return (
    <g stroke-linecap="round" stroke-linejoin="round">
      {shapes.map(([color, path, width]) =>
        width ? (
          <path d={path} fill="none" stroke={color} stroke-width={width} />
        ) : (
          <path d={path} fill={color} />
        ),
      )}
    </g>
  );
}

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
