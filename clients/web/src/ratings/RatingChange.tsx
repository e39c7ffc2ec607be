import "./ratings.css";
import type { Game } from "../gen/citadels/v1/table_pb";
import { t } from "../text";
import { whole } from "./figures";

/** Where a rated game left the rating of a seat's player, and by how much it moved. */
export function RatingChange({ game, seat = 0 }: { game: Game; seat?: number }) {
  const { ratingBefore, ratingChange = 0 } = game.results[seat - 1] ?? {};
  if (!game.seats[seat - 1]?.playerId) return null;
  if (game.voided) return <span class="rating-change">{t("ratings.voided")}</span>;
  if (ratingBefore === undefined) return null;
  const rating = whole(ratingBefore + ratingChange);
  const moved = Number(rating) - Math.round(ratingBefore);
  const change = `${moved > 0 ? "+" : moved < 0 ? "−" : "±"}${Math.abs(moved)}`;
  return <span class="rating-change">{t("ratings.change", { rating, change })}</span>;
}
