import { History } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { Mover, type Update } from "../gen/citadels/v1/table_pb";
import { t } from "../text";
import { Dialog } from "../ui/Dialog";
import { visible } from "../ui/visible";
import { useTable } from "./context";
import { Entries } from "./Log";

/** Offers a player who comes back the log from their last move on, until they move again. */
export function CatchUp({ updates }: { updates: Update[] }) {
  const { seat, view } = useTable();
  const [reading, setReading] = useState(false);
  const lastMove = updates.findLastIndex(
    ({ action }) => action?.seat === seat && action.mover === Mover.PLAYER,
  );
  const since = updates.slice(lastMove + 1);
  // The player's last move as it was when they were last away. The log comes after the board.
  const left = useRef<number | undefined>(undefined);
  if (updates.length && (left.current === undefined || !visible.value)) left.current = lastMove;
  const missed = left.current === lastMove && since.some(({ facts }) => facts.length);
  if (lastMove < 0 || !missed || view.prompt?.seat !== seat) return null;
  return (
    <>
      <button type="button" class="button" onClick={() => setReading(true)}>
        <History />
        {t("catch_up")}
      </button>
      {reading && (
        <Dialog title={t("catch_up")} onClose={() => setReading(false)}>
          <Entries updates={since} />
        </Dialog>
      )}
    </>
  );
}
