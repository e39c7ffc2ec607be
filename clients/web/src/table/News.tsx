/** What has happened to the viewer since their last move, so that they need not read the log. */
import { X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Fact } from "../gen/citadels/v1/board_pb";
import { ActionKind, Mover, type Update } from "../gen/citadels/v1/table_pb";
import { t } from "../text";
import { IconButton } from "../ui/controls";
import { TIME_OUTS } from "./Clock";
import { useTable } from "./context";
import { undoneAmong } from "./Log";

function sentenceFor(fact: Fact, { action, view }: Update, seat: number): string | undefined {
  const { kind, cause, source, target, text } = fact;
  const held = view?.secrets.find((secrets) => secrets.seat === seat)?.characters ?? [];
  const atMyCharacter = fact.seat !== seat && fact.cards.some((id) => held.includes(id));
  if (kind === "marked" && atMyCharacter)
    return `${text} ${t(cause === "assassin" ? "news.killed" : "news.yours")}`;
  if (kind === "took_over" && atMyCharacter) return text;
  if (kind === "completed" && cause === "first_complete") return text;
  const parties = new Set([fact.seat, source?.seat, target?.seat].filter(Boolean));
  const withAnother = parties.has(seat) && parties.size > 1;
  // A robbery follows whichever move comes before it, and a look shows its maker something new.
  const foreseen = action?.seat === seat && cause !== "thief" && kind !== "looked";
  const confiscated = kind === "built" && cause === "magistrate" && view?.turn?.seat === seat;
  return (withAnother && !foreseen) || confiscated ? text : undefined;
}

function newsFor(updates: Update[], seat: number, dismissed: number): string[] {
  const lastActed = updates.findLastIndex(
    ({ action }) =>
      action?.seat === seat &&
      (action.mover === Mover.PLAYER || action.kind === ActionKind.RETURNED),
  );
  const since = updates.slice(Math.max(0, lastActed));
  const fresh = (update: Update) => update.revision > dismissed;
  const timeOuts = since.filter(
    ({ action }) => action?.seat === seat && action.mover === Mover.CLOCK,
  );
  const undone = undoneAmong(since);
  const news = since
    .filter((update) => fresh(update) && !undone.has(update.revision))
    .flatMap((update) => update.facts.flatMap((fact) => sentenceFor(fact, update, seat) ?? []));
  if (timeOuts.some(fresh))
    news.push(t("news.time_out", { count: timeOuts.length, limit: TIME_OUTS }));
  return news;
}

export function News({ updates }: { updates: Update[] }) {
  const { seat } = useTable();
  const [dismissed, setDismissed] = useState(0);
  const news = seat ? newsFor(updates, seat, dismissed) : [];
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => void list.current?.scrollTo(0, list.current.scrollHeight), [news.length]);
  if (!news.length) return null;
  return (
    <section class="note news" aria-label={t("news")}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul ref={list} tabIndex={0}>
        {news.map((sentence) => (
          <li>{sentence}</li>
        ))}
      </ul>
      <IconButton
        icon={X}
        label={t("dismiss")}
        onClick={() => setDismissed(updates.at(-1)?.revision ?? 0)}
      />
    </section>
  );
}
