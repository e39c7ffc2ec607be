/** The messages of one game that this player may read. */
import { batch, signal } from "@preact/signals";
import { chatService, randomText } from "../api";
import type { ChatChange, ChatMessage, MutedPlayer } from "../gen/citadels/v1/chat_pb";
import { player } from "../player";
import { stored } from "../stored";

const GAMES_REMEMBERED = 50;
/** How far each game's chat has been read, as `GAME:MOMENT` with spaces between, the latest first. */
const bookmarks = stored("chat_read");

const moment = ({ time }: ChatMessage) => Number(time?.seconds) + Number(time?.nanos) / 1e9;

export class Talk {
  readonly messages = signal<ChatMessage[]>([]);
  readonly muted = signal<MutedPlayer[]>([]);
  /** What is being typed. It outlives the waiting room. */
  readonly draft = signal("");
  /** Whether its field had the focus when it was taken off the page. */
  typing = false;
  /** The ids of the messages that have been in view, or were there before the first visit. */
  private readonly read = signal<Set<string> | undefined>(undefined);

  constructor(private readonly game: () => { gameId: string; inviteCode: string }) {}

  async refresh(signal?: AbortSignal) {
    const { messages, muted } = await chatService.listMessages(this.game(), { signal });
    batch(() => {
      this.messages.value = messages;
      this.muted.value = muted;
      if (!this.read.peek()) this.markRead(this.bookmark);
    });
  }

  get unread() {
    const [read, me] = [this.read.value, player.value?.id];
    return this.messages.value.filter(
      ({ id, playerId }) => read && !read.has(id) && playerId !== me,
    ).length;
  }

  private get bookmark() {
    const start = `${this.game().gameId}:`;
    const found = bookmarks
      .peek()
      .split(" ")
      .find((one) => one.startsWith(start));
    return found ? Number(found.slice(start.length)) : undefined;
  }

  markRead(until = Number.POSITIVE_INFINITY) {
    const read = this.messages.peek().filter((message) => moment(message) <= until);
    this.read.value = new Set(read.map(({ id }) => id));
    const { gameId } = this.game();
    const others = bookmarks
      .peek()
      .split(" ")
      .filter((one) => !one.startsWith(`${gameId}:`));
    const own = `${gameId}:${Math.max(0, ...read.map(moment))}`;
    bookmarks.value = [own, ...others].slice(0, GAMES_REMEMBERED).join(" ");
  }

  apply({ messages, removedIds }: Pick<ChatChange, "messages" | "removedIds">) {
    const dropped = new Set([...removedIds, ...messages.map(({ id }) => id)]);
    this.messages.value = [
      ...this.messages.peek().filter(({ id }) => !dropped.has(id)),
      ...messages,
    ].sort((one, other) => moment(one) - moment(other));
  }

  /** Sends the draft. It stays in its field until the server has it. */
  async say() {
    const text = this.draft.peek();
    const { message } = await chatService.say({ ...this.game(), text, requestId: randomText() });
    const typed = this.draft.peek();
    this.draft.value = typed.startsWith(text) ? typed.slice(text.length) : typed;
    if (message) this.apply({ messages: [message], removedIds: [] });
  }

  async mute(playerId: string, unmute = false) {
    await chatService.mutePlayer({ playerId, unmute });
    await this.refresh();
  }
}
