/** Leaving a running game, resigning it, and claiming the win when every rival has gone. */
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { useEffect, useState } from "preact/hooks";
import { gameService, lobbyService } from "../api";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { useAction } from "../ui/notice";
import { Clock, serverTime } from "./Clock";
import { mySeat } from "./seats";

export function LeaveOrResign({ game, onDone }: { game: Game; onDone: () => void }) {
  const seat = mySeat(game);
  if (game.state !== GameState.RUNNING || !seat || seat.resigned) return null;
  const stake = game.rated && <p>{t("forfeit.rated")}</p>;
  return (
    <>
      {!seat.bot && (
        <Confirm
          label={t("table.leave")}
          warning={t("table.leave.warning")}
          action={() => lobbyService.leaveGame({ gameId: game.id }).then(onDone)}
        >
          <p>{t("forfeit.leaving")}</p>
          {stake}
        </Confirm>
      )}
      <Confirm
        label={t("resign")}
        warning={t("resign.warning")}
        action={() => gameService.resign({ gameId: game.id }).then(onDone)}
      >
        {stake}
      </Confirm>
    </>
  );
}

export function ClaimWin({ game }: { game: Game }) {
  const act = useAction();
  const from = game.claimSeat === mySeat(game)?.seat ? game.claimTime : undefined;
  const [, redraw] = useState(0);
  const early = !!from && serverTime() < timestampMs(from);
  useEffect(() => {
    const timer = early ? setInterval(() => redraw(performance.now()), 500) : undefined;
    return () => clearInterval(timer);
  }, [early]);
  if (!from) return null;
  return (
    <section class="note idle">
      <p>{early ? t("claim.soon") : t("claim.now")}</p>
      {early ? (
        <Clock deadline={from} />
      ) : (
        <button
          type="button"
          class="button"
          onClick={act(() => gameService.claimWin({ gameId: game.id }))}
        >
          {t("claim")}
        </button>
      )}
    </section>
  );
}
