import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../text";
import { explain } from "./notice";
import { usePolled } from "./polled";

interface Props<T> {
  /** A page's items, and the token of the next page. */
  read: (pageToken: string, signal: AbortSignal) => Promise<[T[], string]>;
  /** Milliseconds between reads. The list is also read again when `version` changes. */
  every?: number;
  version?: unknown;
  empty?: string;
  children: (items: T[]) => ComponentChildren;
}

/** A list of the server's, which shows one more page on request. */
export function Paged<T>({ read, every, version, empty, children }: Props<T>) {
  const [wanted, setWanted] = useState(1);
  async function readAll(signal: AbortSignal) {
    const list = { items: [] as T[], pages: 0, next: "" };
    do {
      const [items, next] = await read(list.next, signal);
      list.items.push(...items);
      list.next = next;
    } while (++list.pages < wanted && list.next);
    return list;
  }
  const { value, error } = usePolled(readAll, every, [wanted, version]);
  if (!value?.items.length && !value?.next)
    return (
      <p class="empty">{error ? explain(error) : value ? (empty ?? t("none")) : t("loading")}</p>
    );
  return (
    <>
      {children(value.items)}
      {value.next && (
        <button
          type="button"
          class="button quiet"
          aria-busy={value.pages < wanted}
          onClick={() => setWanted(value.pages + 1)}
        >
          {t("more")}
        </button>
      )}
    </>
  );
}
