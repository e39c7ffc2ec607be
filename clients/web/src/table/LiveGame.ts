/** Keeps a game up to date through outages, and sends its moves. */
import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { batch, signal } from "@preact/signals";
import { ACROSS_PAGES, gameService, isOutage, pause, reasonOf } from "../api";
import type { Move } from "../gen/citadels/v1/board_pb";
import { GameState, type Update } from "../gen/citadels/v1/table_pb";
import { checkToken } from "../player";
import { language } from "../text";
import { notice, report } from "../ui/notice";

export interface Address {
  gameId: string;
  inviteCode: string;
}

const POLL = 5_000;
/** A stream has a heartbeat every 15 seconds, so one that is silent for this long is cut. */
const SILENCE = 40_000;

/** How far the server's clock is ahead of this device's, in milliseconds. */
export const clockSkew = signal(0);

function setClock(time: Timestamp | undefined) {
  if (time) clockSkew.value = timestampMs(time) - Date.now();
}

export class LiveGame {
  readonly present = signal<Update | undefined>(undefined);
  /** Every update so far, for the log. */
  readonly updates = signal<Update[]>([]);
  readonly inviteCode = signal("");
  readonly rematchId = signal("");
  readonly refusal = signal<unknown>(undefined);
  /** The revision of the prompt whose answer is on its way, or 0. */
  readonly answering = signal(0);
  private received: Update[] = [];

  constructor(private readonly address: Address) {}

  /** Starts the log again, for another language or another player's eyes. */
  forget() {
    this.received = [];
  }

  /** Browsers allow few connections to a server, so a tab that is not `streaming` only polls. */
  async follow(streaming: boolean, signal: AbortSignal) {
    while (!signal.aborted) {
      try {
        await this.fetch(signal);
        if (streaming && !this.complete) await this.stream(signal);
        else if (this.ended && !(streaming && this.awaitsRematch)) return;
        else await pause(POLL, signal);
      } catch (error) {
        if (signal.aborted) return;
        if (reasonOf(error) === "TOKEN_INVALID") await checkToken();
        else this.refusal.value = error;
        // Asking again would count as guessing at invite codes.
        if (reasonOf(error) === "GAME_NOT_FOUND") return;
        await pause(POLL, signal);
      }
    }
  }

  async play(move: Move) {
    const promptRevision = this.present.value?.view?.prompt?.revision ?? 0;
    const request = {
      gameId: this.address.gameId,
      promptRevision,
      answer: { case: "move" as const, value: move },
      language: language.value,
    };
    if (this.answering.value === promptRevision) return;
    this.answering.value = promptRevision;
    notice.value = "";
    const response = await gameService.makeMove(request, { signal: ACROSS_PAGES }).catch(report);
    batch(() => {
      this.show(response?.update);
      if (this.answering.value === promptRevision) this.answering.value = 0;
    });
  }

  private get ended() {
    return this.present.peek()?.game?.state === GameState.ENDED;
  }

  /** Whether the log has reached the game's last update. */
  private get complete() {
    return this.received.at(-1)?.game?.state === GameState.ENDED;
  }

  private get awaitsRematch() {
    const players = this.present.peek()?.game?.seats.filter((seat) => seat.playerId) ?? [];
    return players.length > 1 && !this.rematchId.peek();
  }

  private show(update: Update | undefined) {
    if (update && update.revision >= (this.present.peek()?.revision ?? 0))
      this.present.value = update;
  }

  private async fetch(signal: AbortSignal) {
    const request = { ...this.address, language: language.peek() };
    const response = await gameService.getGame(request, { signal });
    batch(() => {
      // A server restored from a backup is behind what this page has seen.
      if ((response.update?.revision ?? 0) < this.received.length) {
        this.forget();
        this.present.value = undefined;
      }
      this.show(response.update);
      this.inviteCode.value = response.inviteCode;
      this.rematchId.value = response.rematchGameId;
      this.refusal.value = undefined;
    });
  }

  private async stream(signal: AbortSignal) {
    const { received } = this;
    const known = this.present.peek()?.revision ?? 0;
    const request = { ...this.address, language: language.peek(), afterRevision: received.length };
    const silent = new AbortController();
    let watchdog = setTimeout(() => silent.abort(), SILENCE);
    try {
      const options = { signal: AbortSignal.any([signal, silent.signal]) };
      for await (const { kind } of gameService.watchGame(request, options)) {
        if (signal.aborted) return;
        clearTimeout(watchdog);
        watchdog = setTimeout(() => silent.abort(), SILENCE);
        if (kind.case === "heartbeat") setClock(kind.value.time);
        if (kind.case !== "update") continue;
        received.push(kind.value);
        if (kind.value.revision < known) continue;
        if (kind.value.revision > known) setClock(kind.value.time);
        batch(() => {
          this.show(kind.value);
          this.updates.value = [...received];
        });
      }
    } catch (error) {
      // The next fetch finds out whether the server is away or refuses this caller.
      await pause(isOutage(error) ? 500 : POLL, signal);
    } finally {
      clearTimeout(watchdog);
    }
  }
}
