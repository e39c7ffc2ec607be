/** A tournament in a few words. */
import { editionOf, nameOf } from "../catalog";
import { type Tournament, TournamentEndReason } from "../gen/citadels/v1/tournament_pb";
import { duration, t } from "../text";

export const titleOf = (tournament: Tournament) => tournament.name || t("tournament.unnamed");

export function stateOf({ endReason, finished, currentRound, plannedRounds }: Tournament): string {
  if (endReason === TournamentEndReason.FINISHED) return t("tournament.finished");
  if (endReason === TournamentEndReason.TOO_FEW) return t("tournament.too_few");
  if (finished) return t("tournament.cancelled");
  if (!currentRound) return t("tournament.open");
  return t("tournament.round_of", { round: currentRound, rounds: plannedRounds });
}

export function traitsOf({ setup, timeLimit, ...tournament }: Tournament): string[] {
  const edition = editionOf(setup?.edition);
  return [
    t("tournament.trait_rounds", { count: tournament.plannedRounds }),
    t("tournament.trait_seats", { count: setup?.seats ?? 0 }),
    edition.name,
    setup?.random ? t("new.random") : nameOf(edition.presets, setup?.preset ?? ""),
    t("trait.clock", { time: duration(Number(timeLimit?.seconds)) }),
    tournament.rated ? t("trait.rated") : "",
    tournament.private ? t("trait.private") : "",
  ].filter(Boolean);
}
