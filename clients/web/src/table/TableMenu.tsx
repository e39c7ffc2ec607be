import { useState } from "preact/hooks";
import { lobbyService } from "../api";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { ForkOrigin } from "../replay/ForkOrigin";
import { ReportSeats } from "../reports/ReportButton";
import { route, tournamentLink } from "../route";
import { shareLink } from "../share";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { CopyField, Tags } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/notice";
import { TIME_OUTS } from "./Clock";
import { LeaveOrResign } from "./Forfeits";
import { isHost, mySeat } from "./seats";
import { traitsOf } from "./summary";

export interface Invitation {
  game: Game;
  inviteCode: string;
}

export function Share({ game, inviteCode }: Invitation) {
  return (
    <>
      <Tags of={traitsOf(game)} />
      {game.tournamentId && (
        <a href={tournamentLink(game.tournamentId, route().address.inviteCode)}>
          {t("tournament.standings")}
        </a>
      )}
      <ForkOrigin game={game} />
      {(inviteCode || !game.private) && (
        <CopyField
          label={t("table.link")}
          value={shareLink("game", game.id, { invite: inviteCode })}
        />
      )}
      {inviteCode && (
        <p>
          {t("invite_code")} <code>{inviteCode}</code>
        </p>
      )}
    </>
  );
}

export function CancelGame({ game }: { game: Game }) {
  if (!isHost(game) || !game.cancellable) return null;
  return (
    <Confirm
      label={t("table.cancel")}
      warning={t("table.cancel.warning")}
      action={() => lobbyService.cancelGame({ gameId: game.id })}
    />
  );
}

export function TakeSeatBack({ game }: { game: Game }) {
  const act = useAction();
  if (mySeat(game)?.resigned) return <div class="held">{t("seat.resigned")}</div>;
  return (
    <div class="held">
      <button
        type="button"
        class="button primary"
        onClick={act(() => lobbyService.joinGame({ gameId: game.id }))}
      >
        {t("table.return")}
      </button>
      <span>{t("seat.held")}</span>
    </div>
  );
}

export function TableMenu({ game, inviteCode }: Invitation) {
  const [openIn, setOpenIn] = useState<GameState>();
  const close = () => setOpenIn(undefined);
  const playing = game.state === GameState.RUNNING && mySeat(game)?.bot === "";
  return (
    <>
      <button type="button" class="button quiet" onClick={() => setOpenIn(game.state)}>
        {t("table")}
      </button>
      {openIn === game.state && (
        <Dialog title={t("table")} onClose={close}>
          <Share game={game} inviteCode={inviteCode} />
          {playing && game.timeLimit && <p>{t("clock.rule", { count: TIME_OUTS })}</p>}
          <dl class="fairness">
            <dt>{t("table.seed_hash")}</dt>
            <dd>{game.seedHash}</dd>
            {game.seed && (
              <>
                <dt>{t("table.seed")}</dt>
                <dd>{game.seed}</dd>
              </>
            )}
          </dl>
          <div class="buttons">
            <LeaveOrResign game={game} onDone={close} />
            <CancelGame game={game} />
            <ReportSeats game={game} />
          </div>
        </Dialog>
      )}
    </>
  );
}
