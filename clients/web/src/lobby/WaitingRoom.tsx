import type { RenderableProps } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { lobbyService, randomText } from "../api";
import { Skyline } from "../art/Art";
import { CardSheet } from "../cards/CardSheet";
import { EditionContext } from "../catalog";
import { givenUp } from "../feed/Bulletin";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { ensurePlayer, player } from "../player";
import { NameField } from "../players/NameField";
import { link } from "../route";
import { isFree, isHost, isOpen, mySeat, seatName } from "../table/seats";
import { outcomeOf } from "../table/summary";
import { CancelGame, type Invitation, Share } from "../table/TableMenu";
import { listed, t } from "../text";
import { Confirm } from "../ui/Confirm";
import { Select } from "../ui/controls";
import { InlineForm } from "../ui/forms";
import { report, useAction } from "../ui/notice";
import { Answers } from "./Answers";
import { AllowBots } from "./FindGame";
import { Invite } from "./Invite";
import { LevelSelect, level } from "./Level";
import { SetupPreview, usePreview } from "./SetupPreview";
import { Sitters } from "./Sitters";
import { isMatched, useSeeking } from "./seek";

export function WaitingRoom({ game, inviteCode, children }: RenderableProps<Invitation>) {
  const open = game.state === GameState.OPEN;
  useSeeking(game);
  return (
    <main class="page narrow">
      <section class="panel stack waiting">
        <div class="banner">
          <h1>{open ? t(isMatched(game) ? "find.title" : "room.title") : outcomeOf(game)}</h1>
          <Skyline />
        </div>
        {open ? (
          <>
            <Gathering game={game} inviteCode={inviteCode} />
            {!game.fromPosition && <PlayedCards game={game} />}
          </>
        ) : (
          <a href="#/">{t("to_lobby")}</a>
        )}
      </section>
      {open && children}
    </main>
  );
}

function PlayedCards({ game: { setup } }: { game: Game }) {
  return (
    <EditionContext value={setup?.edition ?? ""}>
      <SetupPreview {...usePreview(setup)} />
      <CardSheet />
    </EditionContext>
  );
}

function Gathering({ game, inviteCode }: Invitation) {
  const [crown, setCrown] = useState(0);
  const act = useAction();
  const gameId = game.id;
  const host = isHost(game);
  const mine = mySeat(game);
  const full = !game.seats.some((seat) => isFree(game, seat));
  const room = game.seats.some((seat) => isOpen(game, seat));
  const awaited = game.seats.filter((seat) => seat.invitedId);
  const invited = awaited.some((seat) => seat.invitedId === player.value?.id);
  const matched = isMatched(game);
  const company = game.seats.some((seat) => seat.playerId && seat !== mine);
  const sat = useRef(false);
  useEffect(() => {
    if (mine) sat.current = true;
  }, [!mine]);

  async function join() {
    await ensurePlayer();
    await lobbyService.joinGame({ gameId, inviteCode, entropy: randomText() });
  }
  async function leave() {
    sat.current = false;
    givenUp.add(gameId);
    await lobbyService.leaveGame({ gameId, unlessStarted: true });
    location.hash = link("");
  }
  function nameCrown(seat: number) {
    // A table that starts by itself never hears `start`.
    if (game.startWhenFull) lobbyService.setCrown({ gameId, seat }).catch(report);
    else setCrown(seat);
  }
  const start = () =>
    lobbyService.startGame({ gameId, crown, fillWithBots: !full, bot: level.value });

  return (
    <>
      {!mine && sat.current && (
        <p class="fault" role="alert">
          {matched ? t("find.lapsed") : t("room.removed")}
        </p>
      )}
      {invited && <Answers game={game} />}
      {!mine && !invited && room && (
        <InlineForm action={join} submit={t("room.join")} primary>
          <NameField />
        </InlineForm>
      )}
      <Sitters game={game} />
      {host && room && <Invite game={game} />}
      {matched && mine && (
        <>
          <AllowBots />
          <p class="hint">{t("find.stay")}</p>
        </>
      )}
      <Share game={game} inviteCode={inviteCode} />
      {host && (
        <div class="fields">
          <LevelSelect />
          {!game.fromPosition && (
            <Select
              label={t("crown")}
              value={crown || (game.setup?.crown ?? 0)}
              onChange={nameCrown}
              options={[
                [0, t("room.chance")],
                ...game.seats.map(({ seat }) => [seat, seatName(game, seat)] as const),
              ]}
            />
          )}
        </div>
      )}
      {(game.startWhenFull || !host) && (
        <p class="hint">{game.startWhenFull ? t("room.wait_full") : t("room.wait_host")}</p>
      )}
      <div class="buttons">
        {host && awaited.length > 0 && (
          <Confirm
            label={t("invite.start_without")}
            warning={t("invite.start_warning", {
              names: listed(awaited.map((seat) => seat.invitedName)),
            })}
            action={start}
          />
        )}
        {host && !awaited.length && (
          <button type="button" class="button primary" onClick={act(start)}>
            {full ? t("room.start") : t("room.start_bots")}
          </button>
        )}
        {/* For a lone host, leaving is cancelling. */}
        {mine && host && company && (
          <Confirm label={t("table.leave")} warning={t("room.leave.warning")} action={leave} />
        )}
        {mine && !host && (
          <button type="button" class="button" onClick={act(leave)}>
            {matched ? t("find.stop") : t("table.leave")}
          </button>
        )}
        <CancelGame game={game} />
      </div>
    </>
  );
}
