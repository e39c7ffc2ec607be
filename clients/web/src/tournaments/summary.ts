/** A tournament in a few words. */
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { editionOf, nameOf } from "../catalog";
import {
  type Tournament,
  TournamentEndReason,
  type TournamentResult,
  type TournamentStanding,
} from "../gen/citadels/v1/tournament_pb";
import { duration, language, t } from "../text";

export const titleOf = (tournament: Tournament) => tournament.name || t("tournament.unnamed");

export const entrantName = (row?: TournamentStanding) => row?.name || t("tournament.erased");

/** The number of the round that has this game, or 0. */
export const roundOf = ({ rounds }: Tournament, gameId: string) =>
  1 + rounds.findIndex((round) => round.gameIds.includes(gameId));

export const roundName = ({ plannedRounds: rounds }: Tournament, round: number) =>
  round > rounds ? t("tournament.final") : t("tournament.round_of", { round, rounds });

export function stateOf(tournament: Tournament): string {
  const { endReason, finished, currentRound } = tournament;
  if (endReason === TournamentEndReason.FINISHED) return t("tournament.finished");
  if (endReason === TournamentEndReason.TOO_FEW) return t("tournament.too_few");
  if (finished) return t("tournament.cancelled");
  return currentRound ? roundName(tournament, currentRound) : t("tournament.open");
}

/** When the next round begins, or who has won. Empty if neither is known. */
export function nextOf(tournament: Tournament): string {
  const { nextRoundTime, currentRound, plannedRounds, endReason, standings } = tournament;
  if (nextRoundTime) {
    const style = { dateStyle: "medium", timeStyle: "short" } as const;
    const time = timestampDate(nextRoundTime).toLocaleString(language.value, style);
    if (!currentRound) return t("tournament.starts", { time });
    return t(currentRound < plannedRounds ? "tournament.next_round" : "tournament.final_at", {
      time,
    });
  }
  if (!tournament.finished || !currentRound) return "";
  if (endReason === TournamentEndReason.CANCELLED) return t("tournament.no_winner");
  const winners = standings.filter((row) => row.rank === 1).map(entrantName);
  return t("tournament.won", { names: new Intl.ListFormat(language.value).format(winners) });
}

const CAUSES = ["left", "timed_out", "resigned", "removed"] as const;

/** Why a seat earned nothing, if it forfeited. */
export function zeroOf({ finishedByBot, forfeitCause }: TournamentResult): string {
  const cause = CAUSES.find((one) => one === forfeitCause);
  return finishedByBot ? t(cause ? `tournament.zero.${cause}` : "forfeit") : "";
}

export function traitsOf({ setup, timeLimit, ...tournament }: Tournament): string[] {
  const edition = editionOf(setup?.edition);
  return [
    t("tournament.trait_rounds", { count: tournament.plannedRounds }),
    tournament.finalTable ? t("tournament.trait_final") : "",
    t("tournament.trait_seats", { count: setup?.seats ?? 0 }),
    edition.name,
    setup?.random ? t("new.random") : nameOf(edition.presets, setup?.preset ?? ""),
    t("trait.clock", { time: duration(Number(timeLimit?.seconds)) }),
    tournament.rated ? t("trait.rated") : "",
    tournament.private ? t("trait.private") : "",
  ].filter(Boolean);
}
