import { memo } from "preact/compat";
import { Cards } from "../cards/Card";
import type { Fact } from "../gen/citadels/v1/board_pb";
import type { Update } from "../gen/citadels/v1/table_pb";
import { t } from "../text";
import { LogBox } from "../ui/LogBox";

/** The next character's call says well enough that a turn has ended. */
export const told = (fact: Fact) => fact.kind !== "turn_ended";

/** The revisions of the moves that were taken back. */
export const undoneAmong = (updates: Update[]) =>
  new Set(updates.map(({ action }) => action?.undoneRevision));

const Entry = memo(({ update, undone }: { update: Update; undone: boolean }) => (
  <>
    {update.action?.text && <li data-seat={update.action.seat}>{update.action.text}</li>}
    {[...update.earlierFacts, ...update.facts].filter(told).map((fact) => (
      <li data-seat={fact.seat} data-kind={fact.kind}>
        {undone ? <del>{fact.text}</del> : fact.text}
        {fact.kind === "looked" && <Cards label={t("hand")} ids={fact.cards} />}
      </li>
    ))}
  </>
));

export function Entries({ updates }: { updates: Update[] }) {
  const undone = undoneAmong(updates);
  return (
    <ol class="entries">
      {updates.map((update) => (
        <Entry key={update.revision} update={update} undone={undone.has(update.revision)} />
      ))}
    </ol>
  );
}

export function Log({ updates }: { updates: Update[] }) {
  return (
    <section class="log panel">
      <h2>{t("log")}</h2>
      {/* A new live region is silent, so a screen reader is spared the whole story so far. */}
      <LogBox key={updates.length > 0} label={t("log")} latest={updates}>
        <Entries updates={updates} />
      </LogBox>
    </section>
  );
}
