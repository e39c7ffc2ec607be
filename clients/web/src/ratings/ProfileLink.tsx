import "./ratings.css";
import { catalog, nameOf } from "../catalog";
import type { Profile } from "../gen/citadels/v1/rating_pb";
import type { Game } from "../gen/citadels/v1/table_pb";
import { link } from "../route";
import { seatName } from "../table/seats";
import { t } from "../text";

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

export const profileName = ({ name, bot }: Profile) =>
  bot ? nameOf(catalog.value.bots, bot) : name;

/** Says that a profile is not a person's. */
export function Mark({ profile }: { profile: Profile }) {
  if (!profile.bot && !profile.program) return null;
  return <span class="tag">{profile.bot ? t("bot") : t("ratings.program")}</span>;
}
