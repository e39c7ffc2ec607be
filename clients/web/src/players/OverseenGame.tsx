/** A game as a moderator sees it, with its chat and what can be done to it. */

import { useState } from "preact/hooks";
import { adminService } from "../api";
import type { ChatMessage } from "../gen/citadels/v1/chat_pb";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { GameRow } from "../lobby/GameList";
import { VoidGame } from "../ratings/Voids";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { useAction } from "../ui/notice";
import { type Acting, PlayerLink } from "./moderating";

export function OverseenGame({ game, acting }: { game: Game; acting: Acting }) {
  const [chat, setChat] = useState<ChatMessage[]>();
  const act = useAction();
  const { reason, done } = acting;
  const readChat = async () =>
    setChat((await adminService.inspectChat({ gameId: game.id })).messages);
  return (
    <article class="stack">
      <ul class="games">
        <li>
          <GameRow game={game} />
        </li>
      </ul>
      <div class="buttons">
        {game.seats.map(
          ({ playerId, label }) =>
            playerId && <PlayerLink key={playerId} id={playerId} name={label} />,
        )}
        <button type="button" class="button quiet" onClick={act(readChat)}>
          {t("admin.chat")}
        </button>
        {game.state !== GameState.ENDED && (
          <Confirm
            label={t("admin.abort")}
            warning={t("admin.abort.warning")}
            action={() => adminService.abortGame({ gameId: game.id, reason }).then(done)}
          />
        )}
        <VoidGame game={game} acting={acting} />
      </div>
      {chat?.length === 0 && <p class="empty">{t("none")}</p>}
      {chat?.map(({ id, playerId, name, text }) => (
        <div key={id} class="said">
          <p>
            <PlayerLink id={playerId} name={name} /> <bdi>{text}</bdi>
          </p>
          <Confirm
            label={t("admin.delete_message")}
            warning={text}
            action={() =>
              adminService.deleteMessage({ messageId: id, reason }).then(readChat).then(done)
            }
          />
        </div>
      ))}
    </article>
  );
}
