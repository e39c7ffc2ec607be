import { EMBLEMS } from "./emblems";
import { disc } from "./shapes";

/** A small sign of the game: a district type, the crown, gold and so on. */
export function Emblem({ id }: { id: string }) {
  return (
    <svg class={`emblem emblem-${id}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={EMBLEMS[id] ?? disc(12, 12, 7)} fill-rule="evenodd" />
    </svg>
  );
}
