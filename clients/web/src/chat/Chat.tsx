import { MessageCircle } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ChatMessage, ChatRoom } from "../gen/citadels/v1/chat_pb";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { ensurePlayer, player } from "../player";
import { BlockButton } from "../players/blocking";
import { Mark, ModeratorMark } from "../players/marks";
import { NameField } from "../players/NameField";
import { ReportButton } from "../reports/ReportButton";
import { isHost, mySeat } from "../table/seats";
import { t } from "../text";
import { Dialog } from "../ui/Dialog";
import { LogBox } from "../ui/LogBox";
import { useAction } from "../ui/notice";
import { visible } from "../ui/visible";
import type { Talk } from "./Talk";
import "./chat.css";

/** An ended game has no stream, so its chat is fetched again this often, and for this long. */
const POLL = 4_000;
const POLLS = 150;
/** How often to look whether unread messages have come into view, in milliseconds. */
const LOOK = 500;

/** Whether the last line of a log is on the screen, with nothing over it. */
function isUncovered(log: HTMLElement | null) {
  const line = log?.lastElementChild?.getBoundingClientRect();
  return !!line && !!log?.contains(document.elementFromPoint(line.left + 8, line.bottom - 8));
}

interface Props {
  talk: Talk;
  game: Game;
}

export function Chat({ talk, game }: Props) {
  const [speaker, setSpeaker] = useState<ChatMessage>();
  const act = useAction();
  const box = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const messages = talk.messages.value;
  const last = messages.at(-1)?.id ?? "";
  const ended = game.state === GameState.ENDED;
  const atTable = !!mySeat(game) || isHost(game);

  // The hand, a dialog or a scroll may hide or uncover the chat at any time, with no event for it.
  useLayoutEffect(() => {
    if (!talk.unread || !visible.value) return;
    const look = () => isUncovered(box.current) && talk.markRead();
    const timer = setInterval(look, LOOK);
    look();
    return () => clearInterval(timer);
  }, [talk.unread, visible.value]);
  // The start of the game moves the chat to the board, which must not end a sentence.
  useEffect(() => void (talk.typing && field.current?.focus()), []);
  useLayoutEffect(() => {
    const input = field.current;
    return () => {
      talk.typing = document.activeElement === input && !!talk.draft.peek();
    };
  }, []);
  useEffect(() => {
    if (!ended || !visible.value) return;
    let left = POLLS;
    // A failed poll shows in the banner about the network, and the next one mends it.
    const poll = () => left-- > 0 && talk.refresh().catch(() => {});
    const timer = setInterval(poll, POLL);
    poll();
    return () => clearInterval(timer);
  }, [ended, visible.value]);

  async function say() {
    if (!talk.draft.peek().trim()) return;
    await ensurePlayer();
    await talk.say();
    box.current?.scrollTo(0, box.current.scrollHeight);
  }
  const mute = (playerId: string) => async () => {
    await ensurePlayer();
    await talk.mute(playerId);
    setSpeaker(undefined);
  };

  return (
    <section class="chat panel" aria-label={t("chat")}>
      <h2>{t("chat")}</h2>
      <LogBox label={t("chat")} latest={last} box={box}>
        {messages.map((message) => (
          <Line key={message.id} message={message} game={game} onSpeaker={setSpeaker} />
        ))}
        {!messages.length && (
          <p class="hint">{atTable ? t("chat.hint.table") : t("chat.hint.spectators")}</p>
        )}
      </LogBox>
      {talk.muted.value.map(({ playerId, name }) => (
        <button
          key={playerId}
          type="button"
          class="button quiet"
          onClick={act(() => talk.mute(playerId, true))}
        >
          {t("chat.unmute", { name })}
        </button>
      ))}
      <form onSubmit={act(say)}>
        {talk.draft.value && <NameField />}
        <span class="field draft">
          <input
            ref={field}
            aria-label={t("chat.message")}
            placeholder={atTable ? t("chat.to_table") : t("chat.to_spectators")}
            enterKeyHint="send"
            value={talk.draft.value}
            onInput={({ currentTarget }) => {
              talk.draft.value = currentTarget.value;
            }}
          />
        </span>
        <button type="submit" class="button">
          {t("chat.send")}
        </button>
      </form>
      {speaker && (
        <Dialog title={speaker.name} onClose={() => setSpeaker(undefined)}>
          <p>{t("chat.mute.explained")}</p>
          <div class="buttons">
            <button type="button" class="button primary" onClick={act(mute(speaker.playerId))}>
              {t("chat.mute", { name: speaker.name })}
            </button>
            <BlockButton
              playerId={speaker.playerId}
              name={speaker.name}
              onBlocked={() => {
                setSpeaker(undefined);
                return talk.refresh();
              }}
            />
            <ReportButton
              playerId={speaker.playerId}
              name={speaker.name}
              gameId={game.id}
              messageId={speaker.id}
              onSent={() => setSpeaker(undefined)}
            />
          </div>
        </Dialog>
      )}
    </section>
  );
}

interface LineProps {
  message: ChatMessage;
  game: Game;
  onSpeaker: (message: ChatMessage) => void;
}

function Line({ message, game, onSpeaker }: LineProps) {
  const watching = message.room === ChatRoom.SPECTATORS;
  const seat = game.seats.find(({ playerId }) => playerId === message.playerId);
  const name = <bdi>{seat?.label || message.name}</bdi>;
  return (
    <p data-seat={watching ? 0 : seat?.seat}>
      {message.playerId === player.value?.id ? (
        <b>{name}</b>
      ) : (
        <button type="button" onClick={() => onSpeaker(message)}>
          {name}
        </button>
      )}{" "}
      {message.moderator && (
        <>
          <ModeratorMark />{" "}
        </>
      )}
      {message.program && (
        <>
          <Mark of={message} />{" "}
        </>
      )}
      {watching && <small>{t("chat.spectator")} </small>}
      <bdi>{message.text}</bdi>
    </p>
  );
}

/** On a phone the chat is far down the page, so this says that someone has spoken. */
export function UnreadChat({ talk }: { talk: Talk }) {
  if (!talk.unread) return null;
  const show = () => document.querySelector(".chat")?.scrollIntoView();
  return (
    <button type="button" class="button" onClick={show}>
      <MessageCircle />
      {t("chat.unread", { count: talk.unread })}
    </button>
  );
}
