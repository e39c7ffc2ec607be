/** What is shown beside a player's name. */
import type { Timestamp } from "@bufbuild/protobuf/wkt";
import { ShieldCheck } from "lucide-preact";
import type { Player } from "../gen/citadels/v1/lobby_pb";
import { dateTime, t } from "../text";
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

/** All that a player and the moderators know of the player's standing. */
export function Marks({ of }: { of: Player }) {
  const ends: Record<string, Timestamp | undefined> = {
    muted: of.mutedUntil,
    banned: of.bannedUntil,
  };
  const label = (key: (typeof MARKS)[number]) => {
    const mark = t(`account.${key}`);
    return ends[key] ? t("standing.marked_until", { mark, time: dateTime(ends[key]) }) : mark;
  };
  return <Tags of={MARKS.filter((mark) => of[mark]).map(label)} />;
}

/** Its colours and emblem set it apart from any name or message. */
export const ModeratorMark = () => (
  <span class="tag moderator">
    <ShieldCheck />
    {t("account.moderator")}
  </span>
);
