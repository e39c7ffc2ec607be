import { Bot, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { lobbyService } from "../api";
import type { Game, Seat } from "../gen/citadels/v1/table_pb";
import { Mark } from "../players/marks";
import { ProfileLink } from "../ratings/ProfileLink";
import { botName, isFree, isHost, mySeat, Shield, seatName } from "../table/seats";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { Check, IconButton } from "../ui/controls";
import { useAction } from "../ui/notice";
import { level } from "./Level";

/** The seats of a table that has not started. */
export function Sitters({ game }: { game: Game }) {
  return (
    <ol class={isHost(game) ? "sitters hosted" : "sitters"} aria-label={t("new.seats")}>
      {game.seats.map((sitter) =>
        sitter.invitedId ? (
          <ReservedSeat key={`${sitter.seat} ${sitter.invitedId}`} game={game} sitter={sitter} />
        ) : isFree(game, sitter) ? (
          <FreeSeat key={sitter.seat} game={game} seat={sitter.seat} />
        ) : (
          <TakenSeat key={`${sitter.seat} ${sitter.playerId}`} game={game} sitter={sitter} />
        ),
      )}
    </ol>
  );
}

function FreeSeat({ game, seat }: { game: Game; seat: number }) {
  const act = useAction();
  const gameId = game.id;
  return (
    <li class="free">
      <Shield seat={seat} free />
      <strong>{t("room.free")}</strong>
      {mySeat(game) && (
        <button
          type="button"
          class="button quiet"
          onClick={act(() => lobbyService.changeSeat({ gameId, seat }))}
        >
          {t("room.move")}
        </button>
      )}
      {isHost(game) && (
        <button
          type="button"
          class="button quiet"
          onClick={act(() => lobbyService.addBot({ gameId, seat, bot: level.value }))}
        >
          <Bot />
          {t("room.add_bot")}
        </button>
      )}
    </li>
  );
}

function ReservedSeat({ game, sitter }: { game: Game; sitter: Seat }) {
  const act = useAction();
  const { seat, invitedId: playerId, invitedName: name } = sitter;
  return (
    <li class="reserved">
      <Shield seat={seat} free />
      <strong>{name}</strong>
      <Mark of={sitter} />
      <span class="tag">{t("invite.pending")}</span>
      {isHost(game) && (
        <IconButton
          icon={X}
          label={t("invite.withdraw", { name })}
          onClick={act(() => lobbyService.clearSeat({ gameId: game.id, seat, playerId }))}
        />
      )}
    </li>
  );
}

function TakenSeat({ game, sitter }: { game: Game; sitter: Seat }) {
  const act = useAction();
  const { seat, playerId } = sitter;
  const name = seatName(game, seat);
  const mine = sitter === mySeat(game);
  const label = t("room.remove", { name });
  const [barring, setBarring] = useState(false);
  const whom = { gameId: game.id, playerId };
  const remove = () =>
    barring ? lobbyService.barPlayer(whom) : lobbyService.clearSeat({ ...whom, seat });
  return (
    <li>
      <Shield seat={seat} />
      <strong>
        <ProfileLink game={game} seat={seat} />
      </strong>
      {mine && <span class="tag">{t("viewer")}</span>}
      {playerId && playerId === game.hostId && <span class="tag">{t("room.host")}</span>}
      {sitter.bot ? <span class="tag">{botName(sitter.bot)}</span> : <Mark of={sitter} />}
      {isHost(game) &&
        !mine &&
        (playerId ? (
          <Confirm
            icon={X}
            label={label}
            warning={t("room.remove.warning", { name })}
            action={remove}
          >
            <Check label={t("bar")} value={barring} onChange={setBarring} />
            {barring && <p class="hint">{game.private ? t("bar.code") : t("bar.public")}</p>}
          </Confirm>
        ) : (
          <IconButton icon={X} label={label} onClick={act(remove)} />
        ))}
    </li>
  );
}
