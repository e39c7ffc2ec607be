import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { InspectPlayerResponse } from "../gen/citadels/v1/admin_pb";
import { PlayerLink } from "../players/moderating";
import { ago, t } from "../text";
import { Said } from "./Queue";

/** What a moderator may want to know of a player before deciding. */
export function Dossier({
  of: { createTime, opponents, messages },
}: {
  of: InspectPlayerResponse;
}) {
  return (
    <>
      {createTime && <p>{t("dossier.made", { ago: ago(timestampDate(createTime)) })}</p>}
      {opponents.length > 0 && <h3>{t("dossier.opponents")}</h3>}
      {opponents.map(({ playerId, name, games, wins }) => (
        <p key={playerId}>
          <PlayerLink id={playerId} name={name} /> {t("dossier.met", { wins, games })}
        </p>
      ))}
      {messages.length > 0 && <h3>{t("dossier.messages")}</h3>}
      <Said messages={messages} />
    </>
  );
}
