/** Keeps a game up to date through outages, and sends its moves. */
import { batch, signal } from "@preact/signals";
import { gameService, isOutage, pause, persist, reasonOf } from "../api";
import { Talk } from "../chat/Talk";
import { ActionKind, type Game, GameState, type Update } from "../gen/citadels/v1/table_pb";
import { retryDelay } from "../network";
import { checkToken } from "../player";
import { language } from "../text";
import { setServerTime } from "./Clock";
import { Outbox } from "./Outbox";
import { mySeat } from "./seats";

export interface Address {
  gameId: string;
  inviteCode: string;
}

const POLL = 5_000;
/** The stream has a heartbeat at least every 3 seconds. */
const SILENCE = 4_500;

const SHUT_OUT = ["BARRED", "BANNED", "GAME_NOT_FOUND", "TOKEN_INVALID"];

export class LiveGame {
  readonly present = signal<Update | undefined>(undefined);
  /** Every update so far, for the log. */
  readonly updates = signal<Update[]>([]);
  readonly inviteCode = signal("");
  readonly rematchId = signal("");
  readonly refusal = signal<unknown>(undefined);
  readonly outbox: Outbox;
  readonly talk = new Talk(() => this.request);
  private received: Update[] = [];
  /** The name by which `received` calls each player. */
  private names = new Map<string, string>();

  constructor(private readonly address: Address) {
    this.outbox = new Outbox(address.gameId, (update) => this.show(update));
  }

  /** Starts the log again, for another language, another player's view or new names. */
  forget() {
    this.received = [];
    this.names.clear();
  }

  /** Browsers allow few connections to a server, so a tab that is not `streaming` only polls. */
  async follow(streaming: boolean, signal: AbortSignal) {
    while (!signal.aborted) {
      try {
        await persist(async () => {
          await this.fetch(signal);
          if (streaming) await this.talk.refresh(signal);
          if (streaming && !this.complete) await this.stream(signal);
        }, signal);
        if (streaming && !this.complete) await pause(250, signal);
        else if (this.ended && !(streaming && this.awaitsRematch)) return;
        else await pause(POLL, signal);
      } catch (error) {
        if (signal.aborted) return;
        if (reasonOf(error) === "TOKEN_INVALID") await checkToken();
        else this.refusal.value = error;
        // Asking again would count as guessing at invite codes.
        if (reasonOf(error) === "GAME_NOT_FOUND" || reasonOf(error) === "BARRED") return;
        await pause(Math.max(POLL, retryDelay(error) ?? 0), signal);
      }
    }
  }

  private get ended() {
    return this.present.peek()?.game?.state === GameState.ENDED;
  }

  /** Whether the log has reached the game's last update. */
  private get complete() {
    return this.received.at(-1)?.game?.state === GameState.ENDED;
  }

  private get awaitsRematch() {
    const { hostId = "", seats = [] } = this.present.peek()?.game ?? {};
    const members = new Set([hostId, ...seats.map((seat) => seat.playerId)].filter(Boolean));
    return members.size > 1 && !this.rematchId.peek();
  }

  /** A player who is removed from a private table can still see it with the code. */
  private get request() {
    const inviteCode = this.inviteCode.peek() || this.address.inviteCode;
    return { gameId: this.address.gameId, inviteCode, language: language.peek() };
  }

  private get revision() {
    return this.present.peek()?.revision ?? 0;
  }

  private show(update: Update | undefined) {
    if (update && update.revision >= this.revision) this.present.value = update;
  }

  /** Whether the log calls one of the game's players by another name. */
  private renames(game: Game | undefined) {
    return !!game?.seats.some(({ playerId, name }) => (this.names.get(playerId) ?? name) !== name);
  }

  private isOwedCode(game: Game | undefined) {
    return !!game?.private && !!mySeat(game) && !this.inviteCode.peek();
  }

  private async fetch(signal: AbortSignal) {
    const shown = this.revision;
    const response = await gameService.getGame(this.request, { signal });
    batch(() => {
      // A server restored from a backup may be behind what this page has shown.
      if ((response.update?.revision ?? 0) < shown) {
        this.forget();
        this.present.value = undefined;
      }
      if (this.renames(response.update?.game)) this.forget();
      this.show(response.update);
      this.inviteCode.value = response.inviteCode;
      this.rematchId.value = response.rematchGameId;
      this.refusal.value = undefined;
    });
  }

  /** Reads until the game ends, or until the log has to start again. */
  private async stream(signal: AbortSignal) {
    const shown = this.revision;
    const last = this.received.at(-1);
    const request = {
      ...this.request,
      afterRevision: this.received.length,
      known: last && { revision: last.revision, time: last.time },
      frequentHeartbeats: true,
    };
    try {
      for await (const { kind } of gameService.watchGame(request, { signal, timeoutMs: SILENCE })) {
        if (signal.aborted) return;
        if (kind.case === "heartbeat") setServerTime(kind.value.time);
        if (kind.case === "chat") this.talk.apply(kind.value);
        if (kind.case === "game" && this.renames(kind.value)) return this.forget();
        if (kind.case !== "update") continue;
        if (this.renames(kind.value.game)) return this.forget();
        this.receive(kind.value, shown);
        // A bar changes the invite code, which the next fetch brings.
        if (kind.value.action?.kind === ActionKind.BARRED && kind.value.revision > shown) return;
        // So does taking a seat, for an invited player.
        if (kind.value.revision > shown && this.isOwedCode(kind.value.game)) return;
      }
    } catch (error) {
      if (isOutage(error) || SHUT_OUT.includes(reasonOf(error))) throw error;
      if (reasonOf(error) === "HISTORY_LOST") return this.forget();
      // The next fetch finds out whether the server refuses this caller, or only a stream.
      await pause(Math.max(POLL, retryDelay(error) ?? 0), signal);
    }
  }

  /** Nothing is drawn until the log has caught up with revision `shown`. */
  private receive(update: Update, shown: number) {
    this.received.push(update);
    for (const { playerId, name } of update.game?.seats ?? [])
      if (playerId) this.names.set(playerId, name);
    if (update.revision < shown) return;
    batch(() => {
      this.show(update);
      this.updates.value = [...this.received];
    });
  }
}
