import "./ratings.css";
import type { Profile } from "../gen/citadels/v1/rating_pb";
import type { Game } from "../gen/citadels/v1/table_pb";
import { link } from "../route";
import { botName, seatName } from "../table/seats";

export const profileLink = ({ playerId, bot }: { playerId: string; bot: string }) =>
  playerId ? link(`profile/${playerId}`) : link("profile", { bot });

/** A seat's name, which leads to its profile unless it was erased or played elsewhere. */
export function ProfileLink({ game, seat }: { game: Game; seat: number }) {
  const sitter = game.seats[seat - 1];
  const name = seatName(game, seat);
  if (!sitter?.name || game.imported) return <>{name}</>;
  return (
    <a class="profile-link" href={profileLink(sitter)}>
      {name}
    </a>
  );
}

export const profileName = ({ name, bot }: Profile) => (bot ? botName(bot) : name);
