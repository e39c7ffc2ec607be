import { Undo2 } from "lucide-preact";
import { gameService } from "../api";
import { t } from "../text";
import { useAction } from "../ui/notice";
import { useTable } from "./context";

/** Takes back the viewer's last move, whenever the server offers that. */
export function Undo() {
  const { game, view, offers, sending } = useTable();
  const act = useAction();
  const revision = view.prompt?.takeBackRevision;
  if (!revision || !offers.length) return null;
  return (
    <button
      // The move before has a button of its own, so a second tap does not undo that too.
      key={revision}
      type="button"
      class="button"
      disabled={!!sending}
      onClick={act(() => gameService.takeBack({ gameId: game.id, revision }))}
    >
      <Undo2 />
      {t("undo")}
    </button>
  );
}
