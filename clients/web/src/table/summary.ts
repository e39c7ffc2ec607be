/** A game in a few words. */
import { editionOf, nameOf } from "../catalog";
import { EndReason, type Game } from "../gen/citadels/v1/table_pb";
import { duration, listed, t } from "../text";
import { seatName } from "./seats";

export function traitsOf(game: Game): string[] {
  const { setup, timeLimit } = game;
  const edition = editionOf(setup?.edition);
  const custom = setup?.cast.length || setup?.uniques.length;
  return [
    game.tournamentId && t("trait.tournament"),
    edition.name,
    setup?.random
      ? t("new.random")
      : custom
        ? t("new.custom")
        : nameOf(edition.presets, setup?.preset ?? ""),
    timeLimit && t("trait.clock", { time: duration(Number(timeLimit.seconds)) }),
    game.rated && t("trait.rated"),
    game.private && t("trait.private"),
    game.forkedFrom ? t("trait.fork") : game.fromPosition && t("trait.position"),
    game.chosenSeed && t("trait.seed"),
    game.imported && t("trait.imported"),
  ].filter((trait) => typeof trait === "string" && trait !== "") as string[];
}

export function outcomeOf(game: Game): string {
  switch (game.endReason) {
    case EndReason.FINISHED: {
      const alone = game.results.filter((result) => !result.forfeit).length === 1;
      const names = listed(game.winners.map((seat) => seatName(game, seat)));
      return t(alone ? "end.won_by_forfeit" : "end.won", { names });
    }
    case EndReason.ABANDONED:
      return t("end.abandoned");
    case EndReason.CANCELLED:
      return game.hostId || game.seed ? t("end.cancelled") : t("find.closed");
    default:
      return t("end.aborted");
  }
}
