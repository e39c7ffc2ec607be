/** One line of the record of what moderators and the operator have done. */

import { timestampDate } from "@bufbuild/protobuf/wkt";
import { type Act, ActKind } from "../gen/citadels/v1/admin_pb";
import { gameLink } from "../route";
import { ago, t } from "../text";
import { PlayerLink } from "./moderating";

const KINDS = {
  [ActKind.ABORT]: "admin.abort",
  [ActKind.IMPOSE_NAME]: "admin.rename",
  [ActKind.FREE_NAME]: "admin.free_name",
  [ActKind.MUTE]: "admin.mute",
  [ActKind.UNMUTE]: "admin.unmute",
  [ActKind.BAN]: "admin.ban",
  [ActKind.UNBAN]: "admin.unban",
  [ActKind.APPOINT]: "admin.appoint",
  [ActKind.DISMISS]: "admin.dismiss",
  [ActKind.RESET_PASSWORD]: "admin.reset_password",
  [ActKind.DELETE_MESSAGE]: "admin.delete_message",
  [ActKind.VOID_GAME]: "admin.void_game",
  [ActKind.RESTORE_GAME]: "admin.restore_game",
  [ActKind.VOID_PLAYER]: "admin.void_player",
  [ActKind.RESTORE_PLAYER]: "admin.restore_player",
  [ActKind.UNNAME_TOURNAMENT]: "admin.unname_tournament",
  [ActKind.UPHOLD_REPORT]: "report.was_upheld",
  [ActKind.DISMISS_REPORT]: "report.was_dismissed",
  [ActKind.LOOK]: "report.look",
  [ActKind.WARN]: "standing.warn",
  [ActKind.INVITE]: "site.invite",
  [ActKind.REVOKE_INVITATION]: "site.revoked",
  [ActKind.UNSPECIFIED]: "admin.other",
} as const;

export function ActRow({ act }: { act: Act }) {
  const author = act.authorId ? act.authorName || t("tournament.erased") : t("admin.operator");
  const notes = [author, act.time && ago(timestampDate(act.time)), act.detail, act.reason];
  return (
    <p>
      <strong>{t(KINDS[act.kind] ?? "admin.other")}</strong>{" "}
      {act.playerId ? (
        <PlayerLink id={act.playerId} name={act.playerName} />
      ) : (
        act.gameId && <a href={gameLink(act.gameId)}>{t("table")}</a>
      )}
      <br />
      <small>{notes.filter(Boolean).join(" · ")}</small>
    </p>
  );
}
