/** Reads a game's review as the server works it out. */
import { useEffect, useState } from "preact/hooks";
import { persist, reviewService, token } from "../api";
import type { ReviewMoment, SeatSummary } from "../gen/citadels/v1/review_pb";
import type { Address } from "../table/LiveGame";
import { language } from "../text";

export interface Review {
  moments: ReviewMoment[];
  summaries?: SeatSummary[];
  done?: boolean;
  refusal?: unknown;
}

/** The review so far, and a way to ask again after a refusal. Nothing is asked until `wanted`. */
export function useReview(address: Address, wanted: boolean): [Review, () => void] {
  const [review, setReview] = useState<Review>({ moments: [] });
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    if (!wanted) return;
    const abort = new AbortController();
    let moments: ReviewMoment[] = [];
    let summaries: SeatSummary[] = [];
    async function readOn() {
      const afterRevision = moments.at(-1)?.revision;
      const request = { ...address, afterRevision, language: language.peek() };
      for await (const part of reviewService.reviewGame(request, abort)) {
        summaries = part.summaries;
        if (!part.moments.length) continue;
        moments = [...moments, ...part.moments];
        setReview({ moments });
      }
    }
    setReview({ moments });
    persist(readOn, abort.signal).then(
      () => setReview({ moments, summaries, done: true }),
      (refusal) => abort.signal.aborted || setReview({ moments, refusal }),
    );
    return () => abort.abort();
  }, [wanted, attempt, language.value, token.value]);

  return [review, () => setAttempt(attempt + 1)];
}
