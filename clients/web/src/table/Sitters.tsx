import { Bot, X } from "lucide-preact";
import { lobbyService } from "../api";
import type { Game, Seat } from "../gen/citadels/v1/table_pb";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { IconButton } from "../ui/controls";
import { useAction } from "../ui/notice";
import { isFree, isHost, mySeat, Shield, seatName } from "./seats";

/** The seats of a table that has not started. `bot` is the one that its host would add. */
export function Sitters({ game, bot }: { game: Game; bot: string }) {
  return (
    <ol class={isHost(game) ? "sitters hosted" : "sitters"} aria-label={t("new.seats")}>
      {game.seats.map((sitter) =>
        isFree(game, sitter) ? (
          <FreeSeat key={sitter.seat} game={game} seat={sitter.seat} bot={bot} />
        ) : (
          <TakenSeat key={`${sitter.seat} ${sitter.playerId}`} game={game} sitter={sitter} />
        ),
      )}
    </ol>
  );
}

function FreeSeat({ game, seat, bot }: { game: Game; seat: number; bot: string }) {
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
          onClick={act(() => lobbyService.addBot({ gameId, seat, bot }))}
        >
          <Bot />
          {t("room.add_bot")}
        </button>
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
  const remove = () => lobbyService.clearSeat({ gameId: game.id, seat, playerId });
  return (
    <li>
      <Shield seat={seat} />
      <strong>{name}</strong>
      {mine && <span class="tag">{t("viewer")}</span>}
      {playerId && playerId === game.hostId && <span class="tag">{t("room.host")}</span>}
      {sitter.bot && <span class="tag">{t("bot")}</span>}
      {isHost(game) &&
        !mine &&
        (playerId ? (
          <Confirm
            icon={X}
            label={label}
            warning={t("room.remove.warning", { name })}
            action={remove}
          />
        ) : (
          <IconButton icon={X} label={label} onClick={act(remove)} />
        ))}
    </li>
  );
}
