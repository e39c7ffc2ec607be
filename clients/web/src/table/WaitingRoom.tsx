import { Bot, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { lobbyService, randomText } from "../api";
import { Skyline } from "../art/Art";
import { catalog } from "../catalog";
import { GameState } from "../gen/citadels/v1/table_pb";
import { NameField } from "../lobby/NameField";
import { DEFAULT_BOT } from "../lobby/NewTable";
import { ensurePlayer } from "../player";
import { link } from "../route";
import { t } from "../text";
import { IconButton, Select } from "../ui/controls";
import { useAction } from "../ui/notice";
import { isFree, isHost, mySeat, Shield, seatName } from "./seats";
import { outcomeOf } from "./summary";
import { CancelGame, type Invitation, Share } from "./TableMenu";

export function WaitingRoom({ game, inviteCode }: Invitation) {
  const open = game.state === GameState.OPEN;
  return (
    <main class="page narrow">
      <section class="panel stack waiting">
        <div class="banner">
          <h1>{open ? t("room.title") : outcomeOf(game)}</h1>
          <Skyline />
        </div>
        {open ? (
          <Gathering game={game} inviteCode={inviteCode} />
        ) : (
          <a href="#/">{t("to_lobby")}</a>
        )}
      </section>
    </main>
  );
}

function Gathering({ game, inviteCode }: Invitation) {
  const [bot, setBot] = useState(DEFAULT_BOT);
  const [crown, setCrown] = useState(game.setup?.crown ?? 0);
  const act = useAction();
  const gameId = game.id;
  const host = isHost(game);
  const mine = mySeat(game);
  const full = !game.seats.some((seat) => isFree(game, seat));

  async function join() {
    await ensurePlayer();
    await lobbyService.joinGame({ gameId, inviteCode, entropy: randomText() });
  }
  async function leave() {
    await lobbyService.leaveGame({ gameId });
    location.hash = link("");
  }
  const start = () => lobbyService.startGame({ gameId, crown, fillWithBots: !full });

  return (
    <>
      {!mine && !full && (
        <form class="inline" onSubmit={act(join)}>
          <NameField />
          <button type="submit" class="button primary">
            {t("room.join")}
          </button>
        </form>
      )}
      <ol class="sitters" aria-label={t("new.seats")}>
        {game.seats.map((sitter) => {
          const { seat } = sitter;
          const free = isFree(game, sitter);
          const name = seatName(game, seat);
          return (
            <li key={seat} class={free ? "free" : undefined}>
              <Shield seat={seat} free={free} />
              <strong>{free ? t("room.free") : name}</strong>
              {sitter === mine && <span class="tag">{t("viewer")}</span>}
              {sitter.playerId && sitter.playerId === game.hostId && (
                <span class="tag">{t("room.host")}</span>
              )}
              {sitter.bot && <span class="tag">{t("bot")}</span>}
              {host && free && (
                <button
                  type="button"
                  class="button quiet"
                  onClick={act(() => lobbyService.addBot({ gameId, seat, bot }))}
                >
                  <Bot />
                  {t("room.add_bot")}
                </button>
              )}
              {host && !free && sitter !== mine && (
                <IconButton
                  icon={X}
                  label={t("room.remove", { name })}
                  onClick={act(() =>
                    lobbyService.clearSeat({ gameId, seat, playerId: sitter.playerId }),
                  )}
                />
              )}
            </li>
          );
        })}
      </ol>
      <Share game={game} inviteCode={inviteCode} />
      {host ? (
        <div class="fields">
          <Select
            label={t("room.bot")}
            value={bot}
            onChange={setBot}
            options={catalog.value.bots.map((each) => [each.id, each.name])}
          />
          {!game.fromPosition && (
            <Select
              label={t("crown")}
              value={crown}
              onChange={setCrown}
              options={[
                [0, t("room.chance")],
                ...game.seats.map(({ seat }) => [seat, seatName(game, seat)] as const),
              ]}
            />
          )}
        </div>
      ) : (
        <p class="hint">{game.startWhenFull ? t("room.wait_full") : t("room.wait_host")}</p>
      )}
      <div class="buttons">
        {host && (
          <button type="button" class="button primary" onClick={act(start)}>
            {full ? t("room.start") : t("room.start_bots")}
          </button>
        )}
        {mine && (
          <button type="button" class="button" onClick={act(leave)}>
            {t("table.leave")}
          </button>
        )}
        <CancelGame game={game} />
      </div>
    </>
  );
}
