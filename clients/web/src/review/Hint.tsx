/** The expert's move for the viewer's prompt: the button that asks for it, and the answer. */
import { signal } from "@preact/signals";
import { Sparkles, X } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { reviewService } from "../api";
import type { WordedMove } from "../gen/citadels/v1/review_pb";
import { type Table, useTable } from "../table/context";
import { filledBy } from "../table/offers";
import { language, t } from "../text";
import { IconButton } from "../ui/controls";
import { useAction } from "../ui/notice";
import { THINKING } from "./patience";
import "./review.css";

const latest = signal<{ question: string; best?: WordedMove; reason: string }>();

const questionAt = ({ game, view }: Table) =>
  `${game.id} ${view.prompt?.revision} ${language.value}`;

export function HintButton() {
  const table = useTable();
  const act = useAction();
  const question = questionAt(table);
  const abort = useMemo(() => new AbortController(), [question]);
  useEffect(() => () => abort.abort(), [abort]);
  if (!table.game.allowsHints || !table.offers.length) return null;

  async function ask() {
    const promptRevision = table.view.prompt?.revision;
    const request = { gameId: table.game.id, promptRevision, language: language.value };
    const { best, reason } = await reviewService.getHint(request, {
      signal: abort.signal,
      timeoutMs: THINKING,
    });
    latest.value = { question, best, reason };
  }
  return (
    <button type="button" class="button quiet ask" disabled={!!table.sending} onClick={act(ask)}>
      <Sparkles />
      {t("hint")}
    </button>
  );
}

export function Hint() {
  const table = useTable();
  const fits = table.offers.length > 0 && latest.value?.question === questionAt(table);
  const { move, label = "" } = (fits && latest.value?.best) || {};
  const offer = move && filledBy(table.offers, move, label);
  if (!offer) return null;
  return (
    <aside class="note advice" aria-label={t("hint")}>
      <Sparkles />
      <p role="alert">
        {t("hint.move", { move: label })} <small>{latest.value?.reason}</small>
      </p>
      <button
        type="button"
        class="button primary"
        disabled={!!table.sending}
        onClick={() => table.choose([offer])}
      >
        {t("hint.play")}
      </button>
      <IconButton
        icon={X}
        label={t("dismiss")}
        onClick={() => {
          latest.value = undefined;
        }}
      />
    </aside>
  );
}
