import { useEffect, useRef, useState } from "preact/hooks";
import { type ChatMessage, ChatRoom } from "../gen/citadels/v1/chat_pb";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { ensurePlayer, player } from "../player";
import { Mark } from "../players/marks";
import { NameField } from "../players/NameField";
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

interface Props {
  talk: Talk;
  game: Game;
}

export function Chat({ talk, game }: Props) {
  const [speaker, setSpeaker] = useState<ChatMessage>();
  const act = useAction();
  const box = useRef<HTMLDivElement>(null);
  const messages = talk.messages.value;
  const last = messages.at(-1)?.id ?? "";
  const ended = game.state === GameState.ENDED;
  const atTable = !!mySeat(game) || isHost(game);

  useEffect(() => {
    const observer = new IntersectionObserver(
      ([entry]) => {
        if (entry?.isIntersecting && talk.read.peek() !== undefined) talk.read.value = last;
      },
      { threshold: 0.9 },
    );
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [last]);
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

/** On a phone the chat is below the cities, so this says at the top that someone has spoken. */
export function UnreadChat({ talk }: { talk: Talk }) {
  const messages = talk.messages.value;
  const count = messages.length - 1 - messages.findIndex(({ id }) => id === talk.read.value);
  if (!count) return null;
  const show = () => document.querySelector(".chat")?.scrollIntoView({ block: "center" });
  return (
    <button type="button" class="button quiet" onClick={show}>
      {t("chat.unread", { count })}
    </button>
  );
}
