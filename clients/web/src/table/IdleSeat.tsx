/** Offers to give the seat that keeps the game waiting to a bot. */
import { durationMs, timestampMs } from "@bufbuild/protobuf/wkt";
import { useEffect, useState } from "preact/hooks";
import { lobbyService } from "../api";
import { ActionKind, type Game, Mover, type Update } from "../gen/citadels/v1/table_pb";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { serverTime } from "./Clock";
import { isHost, mySeat, seatName } from "./seats";

const CHECK = 5_000;

/** The server's rule for `ReplaceWithBot`. */
function isIdle({ idleLimit, waitingSeat }: Game, updates: Update[]) {
  const time = updates.at(-1)?.time;
  if (idleLimit) return !!time && serverTime() >= timestampMs(time) + durationMs(idleLimit);
  const last = updates.findLast(
    ({ action }) =>
      action?.seat === waitingSeat && (action.mover || action.kind === ActionKind.RETURNED),
  );
  return last?.action?.mover === Mover.CLOCK;
}

/** The host may, and with no clock any player whose host is away. */
function mayReplace(game: Game) {
  const host = game.seats.find((seat) => seat.playerId === game.hostId);
  const away = !!game.idleLimit && !!host && (!!host.bot || host.seat === game.waitingSeat);
  return isHost(game) || (away && !!mySeat(game));
}

export function IdleSeat({ game, updates }: { game: Game; updates: Update[] }) {
  const seat = game.waitingSeat;
  const sitter = game.seats[seat - 1];
  const watched = mayReplace(game) && !game.rated && !sitter?.bot && sitter !== mySeat(game);
  const [, redraw] = useState(0);
  useEffect(() => {
    const timer = watched ? setInterval(() => redraw(performance.now()), CHECK) : undefined;
    return () => clearInterval(timer);
  }, [watched]);
  if (!watched || !isIdle(game, updates)) return null;
  const name = seatName(game, seat);
  return (
    <section class="note idle" key={seat}>
      <p>{t("idle", { name })}</p>
      <Confirm
        label={t("idle.replace")}
        warning={t("idle.warning", { name })}
        action={() => lobbyService.replaceWithBot({ gameId: game.id, seat })}
      />
    </section>
  );
}
