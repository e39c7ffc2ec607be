/** A moderator's buttons that take games out of the ratings, and put them back. */

import { adminService } from "../api";
import type { Game } from "../gen/citadels/v1/table_pb";
import type { Acting } from "../players/moderating";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { useAction } from "../ui/notice";

function Undo({ label, action }: { label: string; action: () => Promise<void> }) {
  const act = useAction();
  return (
    <button type="button" class="button" onClick={act(action)}>
      {label}
    </button>
  );
}

export function VoidGame({ game, acting: { reason, done } }: { game: Game; acting: Acting }) {
  const send = (undo: boolean) => () =>
    adminService.voidGame({ gameId: game.id, reason, undo }).then(done);
  if (!game.rated || !game.results.length) return null;
  if (game.voided) return <Undo label={t("admin.restore_game")} action={send(true)} />;
  return (
    <Confirm label={t("admin.void_game")} warning={t("admin.void.warning")} action={send(false)} />
  );
}

export function VoidPlayer({ id, acting: { reason, done } }: { id: string; acting: Acting }) {
  const send = (undo: boolean) => () =>
    adminService.voidPlayer({ player: id, reason, undo }).then(done);
  return (
    <>
      <Confirm
        label={t("admin.void_player")}
        warning={t("admin.void.warning")}
        action={send(false)}
      />
      <Undo label={t("admin.restore_player")} action={send(true)} />
    </>
  );
}
