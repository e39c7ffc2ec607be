import { useEffect, useMemo, useRef } from "preact/hooks";
import { token } from "../api";
import { Chat, UnreadChat } from "../chat/Chat";
import { NextGame } from "../feed/NextGame";
import type { Move } from "../gen/citadels/v1/board_pb";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { Tip } from "../guide/Tip";
import { WaitingRoom } from "../lobby/WaitingRoom";
import { NoticesLink } from "../notices/NoticesLink";
import { Hint } from "../review/Hint";
import { LiveChances } from "../review/LiveChances";
import { gameLink } from "../route";
import { language } from "../text";
import { useAddress } from "../ui/address";
import { Problem } from "../ui/Problem";
import { visible } from "../ui/visible";
import { Board } from "./Board";
import { CatchUp } from "./CatchUp";
import { Dock } from "./Dock";
import { ClaimWin } from "./Forfeits";
import { IdleSeat } from "./IdleSeat";
import { type Address, LiveGame } from "./LiveGame";
import { News } from "./News";
import { Outcome } from "./Outcome";
import { Playing } from "./Playing";
import { mySeat } from "./seats";
import { TableMenu, TakeSeatBack } from "./TableMenu";
import { Undo } from "./Undo";

const botHoldsMySeat = (game: Game | undefined) => !!game && !!mySeat(game)?.bot;

export function GamePage({ address }: { address: Address }) {
  const live = useMemo(() => new LiveGame(address), []);
  const code = live.inviteCode.value;
  // At a tournament's table, the address keeps the tournament's code.
  const ownCode = code && !live.present.value?.game?.tournamentId;
  useAddress(ownCode ? gameLink(address.gameId, code) : undefined);
  return <LiveTable live={live} />;
}

/** Follows a game and shows it. Give it a new key for another game. */
export function LiveTable({ live }: { live: LiveGame }) {
  useEffect(() => live.forget(), [token.value, language.value]);
  useEffect(() => {
    const abort = new AbortController();
    live.follow(visible.value, abort.signal);
    return () => abort.abort();
  }, [token.value, language.value, visible.value]);

  const update = live.present.value;
  const held = botHoldsMySeat(update?.game);
  const ended = update?.game?.state === GameState.ENDED;
  const sawRunning = useRef(false);
  sawRunning.current ||= update?.game?.state === GameState.RUNNING;
  const prompt = ended || held ? undefined : update?.view?.prompt;
  const myPrompt = prompt?.offers.length ? prompt : undefined;

  if (!update?.game || live.refusal.value) return <Problem error={live.refusal.value} />;
  const { game, view } = update;
  const queued = live.outbox.queued.value;
  const inviteCode = live.inviteCode.value;
  // Alone among bots, there is nobody to talk to until a spectator speaks.
  const company =
    !mySeat(game) ||
    game.seats.filter((seat) => seat.playerId).length > 1 ||
    live.talk.messages.value.length > 0;
  const chat = !game.imported && <Chat talk={live.talk} game={game} />;
  if (!view)
    return (
      <WaitingRoom game={game} inviteCode={inviteCode}>
        {chat}
        <div class="shortcuts">
          <UnreadChat talk={live.talk} />
          <NoticesLink game={game} />
        </div>
      </WaitingRoom>
    );
  const send = (move: Move, label: string) => live.outbox.send(update, move, label);
  return (
    <Playing
      game={game}
      view={view}
      seat={update.seat}
      prompt={myPrompt}
      sending={queued?.promptRevision === myPrompt?.revision ? queued?.label : undefined}
      send={send}
    >
      <Board
        updates={live.updates.value}
        menu={<TableMenu game={game} inviteCode={inviteCode} />}
        aside={company && chat}
        above={
          ended && (
            <Outcome
              update={update}
              inviteCode={inviteCode}
              rematchId={live.rematchId.value}
              seenToEnd={sawRunning.current}
            />
          )
        }
      >
        <div class="shortcuts">
          <UnreadChat talk={live.talk} />
          {!ended && <CatchUp updates={live.updates.value} />}
          <Undo />
          {!myPrompt && <NoticesLink game={game} />}
          {!myPrompt && <NextGame besides={game.id} />}
        </div>
        {!ended && (
          <>
            <div class="notes">
              <Hint />
              <News updates={live.updates.value} />
              <IdleSeat game={game} updates={live.updates.value} />
              <ClaimWin game={game} />
              <Tip />
            </div>
            <Dock update={update} live>
              {held && <TakeSeatBack game={game} />}
              {!update.seat && <LiveChances inviteCode={inviteCode} />}
            </Dock>
          </>
        )}
      </Board>
    </Playing>
  );
}
