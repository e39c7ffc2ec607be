import { memo } from "preact/compat";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Cards } from "../cards/Card";
import type { Fact } from "../gen/citadels/v1/board_pb";
import type { Update } from "../gen/citadels/v1/table_pb";
import { t } from "../text";

/** The next character's call says well enough that a turn has ended. */
export const told = (fact: Fact) => fact.kind !== "turn_ended";

const Entry = memo(({ update: { action, facts } }: { update: Update }) => (
  <>
    {action?.text && <li data-seat={action.seat}>{action.text}</li>}
    {facts.filter(told).map((fact) => (
      <li data-seat={fact.seat} data-kind={fact.kind}>
        {fact.text}
        {fact.kind === "looked" && <Cards label={t("hand")} ids={fact.cards} />}
      </li>
    ))}
  </>
));

export function Log({ updates }: { updates: Update[] }) {
  const box = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [updates]);
  return (
    <section class="log panel">
      <h2>{t("log")}</h2>
      <div
        // A new live region is silent, so a screen reader is spared the whole story so far.
        key={updates.length > 0}
        ref={box}
        role="log"
        aria-label={t("log")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          following.current = scrollHeight - scrollTop - clientHeight < 60;
        }}
      >
        <ol>
          {updates.map((update) => (
            <Entry key={update.revision} update={update} />
          ))}
        </ol>
      </div>
    </section>
  );
}
