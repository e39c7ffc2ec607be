/** Holds the player's move until the server has answered it, through an outage and a reload. */

import { create, fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { batch, signal } from "@preact/signals";
import { ACROSS_PAGES, gameService } from "../api";
import type { Move } from "../gen/citadels/v1/board_pb";
import { MakeMoveRequestSchema } from "../gen/citadels/v1/game_pb";
import type { Update } from "../gen/citadels/v1/table_pb";
import { inTabStorage } from "../stored";
import { language, t } from "../text";
import { explain, notice } from "../ui/notice";

interface Queued {
  promptRevision: number;
  label: string;
  request: JsonValue;
}

export class Outbox {
  readonly queued = signal<Queued | undefined>(undefined);
  private readonly key: string;

  constructor(
    gameId: string,
    private readonly onMade: (update: Update | undefined) => void,
  ) {
    this.key = `citadels.move.${gameId}`;
    const left = inTabStorage((storage) => JSON.parse(storage.getItem(this.key) ?? "null"));
    if (left) this.deliver(left);
  }

  /** Answers the prompt that an update shows. */
  send({ gameId, revision, time, view }: Update, move: Move, label: string) {
    const promptRevision = view?.prompt?.revision ?? 0;
    if (this.queued.peek()?.promptRevision === promptRevision) return;
    const request = create(MakeMoveRequestSchema, {
      gameId,
      promptRevision,
      answer: { case: "move", value: move },
      known: { revision, time },
    });
    const queued = { promptRevision, label, request: toJson(MakeMoveRequestSchema, request) };
    inTabStorage((storage) => storage.setItem(this.key, JSON.stringify(queued)));
    notice.value = "";
    this.deliver(queued);
  }

  private async deliver(queued: Queued) {
    this.queued.value = queued;
    let update: Update | undefined;
    try {
      const request = fromJson(MakeMoveRequestSchema, queued.request);
      request.language = language.peek();
      ({ update } = await gameService.makeMove(request, { signal: ACROSS_PAGES }));
    } catch (error) {
      notice.value = t("move.refused", { move: queued.label, why: explain(error) });
    }
    batch(() => {
      this.onMade(update);
      if (this.queued.peek() === queued) this.queued.value = undefined;
    });
    inTabStorage((storage) => {
      if (storage.getItem(this.key) === JSON.stringify(queued)) storage.removeItem(this.key);
    });
  }
}
