/** Holds the player's move until the server has answered it, through an outage and a reload. */
import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { batch, signal } from "@preact/signals";
import { ACROSS_PAGES, gameService } from "../api";
import { type Move, MoveSchema } from "../gen/citadels/v1/board_pb";
import type { Update } from "../gen/citadels/v1/table_pb";
import { language, t } from "../text";
import { explain, notice } from "../ui/notice";

export interface Queued {
  promptRevision: number;
  label: string;
  move: JsonValue;
}

/** A browser may refuse storage, and then a move lasts as long as the page. */
function inStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export class Outbox {
  readonly queued = signal<Queued | undefined>(undefined);
  private readonly key: string;

  constructor(
    private readonly gameId: string,
    private readonly onMade: (update: Update | undefined) => void,
  ) {
    this.key = `citadels.move.${gameId}`;
    const left = inStorage((storage) => JSON.parse(storage.getItem(this.key) ?? "null"));
    if (left) this.deliver(left);
  }

  send(promptRevision: number, move: Move, label: string) {
    if (this.queued.peek()?.promptRevision === promptRevision) return;
    const queued = { promptRevision, label, move: toJson(MoveSchema, move) };
    inStorage((storage) => storage.setItem(this.key, JSON.stringify(queued)));
    notice.value = "";
    this.deliver(queued);
  }

  private async deliver(queued: Queued) {
    this.queued.value = queued;
    let update: Update | undefined;
    try {
      const request = {
        gameId: this.gameId,
        promptRevision: queued.promptRevision,
        answer: { case: "move" as const, value: fromJson(MoveSchema, queued.move) },
        language: language.peek(),
      };
      ({ update } = await gameService.makeMove(request, { signal: ACROSS_PAGES }));
    } catch (error) {
      notice.value = t("move.refused", { move: queued.label, why: explain(error) });
    }
    batch(() => {
      this.onMade(update);
      if (this.queued.peek() === queued) this.queued.value = undefined;
    });
    inStorage((storage) => {
      if (storage.getItem(this.key) === JSON.stringify(queued)) storage.removeItem(this.key);
    });
  }
}
