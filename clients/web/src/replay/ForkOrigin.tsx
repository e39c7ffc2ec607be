import type { Game } from "../gen/citadels/v1/table_pb";
import { link } from "../route";
import { t } from "../text";

/** Leads from a fork to the move of the earlier game that it goes on from. */
export function ForkOrigin({ game: { forkedFrom } }: { game: Game }) {
  if (!forkedFrom?.gameId) return null;
  return (
    <a href={link(`replay/${forkedFrom.gameId}`, { at: forkedFrom.revision })}>
      {t("fork.origin")}
    </a>
  );
}
