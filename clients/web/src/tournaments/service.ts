/** What the tournament pages share. */
import { useEffect, useState } from "preact/hooks";
import { pause, token } from "../api";
import { type Tournament, TournamentEndReason } from "../gen/citadels/v1/tournament_pb";
import { link } from "../route";
import { t } from "../text";
import { visible } from "../ui/visible";

export const tournamentLink = (id: string, invite?: string) => link(`tournament/${id}`, { invite });

export const titleOf = (tournament: Tournament) => tournament.name || t("tournament.unnamed");

export function stateOf({ endReason, finished, currentRound, plannedRounds }: Tournament): string {
  if (endReason === TournamentEndReason.FINISHED) return t("tournament.finished");
  if (endReason === TournamentEndReason.TOO_FEW) return t("tournament.too_few");
  if (finished) return t("tournament.cancelled");
  if (!currentRound) return t("tournament.open");
  return t("tournament.round_of", { round: currentRound, rounds: plannedRounds });
}

/** Reads something every so many milliseconds while the page shows, and at once on `refresh`. */
export function usePolled<T>(read: (signal: AbortSignal) => Promise<T>, every: number) {
  const [state, setState] = useState<{ value?: T; error?: unknown }>({});
  const [asked, setAsked] = useState(0);
  useEffect(() => {
    if (!visible.value) return;
    const abort = new AbortController();
    const { signal } = abort;
    async function poll() {
      while (!signal.aborted) {
        const value = await read(signal);
        if (!signal.aborted) setState({ value });
        await pause(every, signal);
      }
    }
    poll().catch((error) => signal.aborted || setState({ error }));
    return () => abort.abort();
  }, [asked, visible.value, token.value]);
  return { ...state, refresh: () => setAsked((count) => count + 1) };
}
