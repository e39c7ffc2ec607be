/** Lays a review along a replay's frames. */
import type { ReviewMoment, Verdict } from "../gen/citadels/v1/review_pb";
import type { Frame } from "../replay/frames";

/** What the review says of one frame. */
export interface Step {
  index: number;
  round: number;
  chances: number[];
  /** Set if the move that led here was a turning point: the chances before it. */
  turnedFrom?: number[];
  /** The seat that must move here, and the verdict on what it went on to play. */
  seat: number;
  verdict?: Verdict;
  /** The revision of that move. */
  next: number;
}

/** A step for each frame that the review has reached. A frame that no move made changes no chance. */
export function stepsOf(frames: Frame[], moments: ReviewMoment[], done = false): Step[] {
  const byRevision = new Map(moments.map((moment) => [moment.revision, moment]));
  const reached = moments.at(-1)?.revision ?? 0;
  let chances = moments[0]?.chances ?? [];
  return frames
    .filter(({ revision }) => done || revision <= reached)
    .map(({ revision, view }, index) => {
      const [moment, next] = [byRevision.get(revision), byRevision.get(revision + 1)];
      const turnedFrom = moment?.turningPoint ? chances : undefined;
      chances = moment?.chances ?? chances;
      const seat = next?.seat ?? 0;
      return {
        index,
        round: view.round,
        chances,
        turnedFrom,
        seat,
        verdict: next?.verdict,
        next: revision + 1,
      };
    });
}

/** A mistake or a turning point, with the seat that it concerns and that seat's gain or loss. */
export interface KeyMoment {
  kind: "mistake" | "turning_point";
  step: Step;
  seat: number;
  change: number;
}

/** The seat whose chance a turning point changed most, with that chance before and after. */
export function swingOf({ chances, turnedFrom = [] }: Step) {
  return chances
    .map((after, at) => ({ seat: at + 1, before: turnedFrom[at] ?? after, after }))
    .reduce((one, other) =>
      Math.abs(other.after - other.before) > Math.abs(one.after - one.before) ? other : one,
    );
}

/** Every turning point, and the mistakes of one seat, or of all if it is 0. */
export function keyMomentsOf(steps: Step[], judged: number): KeyMoment[] {
  const found: KeyMoment[] = [];
  for (const step of steps) {
    if (step.turnedFrom) {
      const { seat, before, after } = swingOf(step);
      found.push({ kind: "turning_point", step, seat, change: after - before });
    }
    if (step.verdict?.mistake && [0, step.seat].includes(judged))
      found.push({ kind: "mistake", step, seat: step.seat, change: -step.verdict.loss });
  }
  return found;
}
