/** What is shown beside a player's name. */
import type { Player } from "../gen/citadels/v1/lobby_pb";
import { t } from "../text";
import { Tags } from "../ui/controls";

/** Says that a seat, an entrant or a profile is not a person's. */
export function Mark({
  of,
}: {
  of?: { bot?: string; playerId?: string; label?: string; program: boolean };
}) {
  if (of?.program) return <span class="tag">{t("account.program")}</span>;
  // A seat's label has its own mark.
  return of?.bot && !of.playerId && !of.label ? <span class="tag">{t("bot")}</span> : null;
}

const MARKS = ["program", "moderator", "muted", "banned", "nameLocked"] as const;

/** All that a player and the moderators know of its standing. */
export const Marks = ({ of }: { of: Player }) => (
  <Tags of={MARKS.filter((mark) => of[mark]).map((mark) => t(`account.${mark}`))} />
);
