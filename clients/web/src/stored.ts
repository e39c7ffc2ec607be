import { type Signal, signal } from "@preact/signals-core";

/** A text that outlives the page, and is the same in every tab. Empty if it was never set. */
export function stored(name: string): Signal<string> {
  const key = `citadels.${name}`;
  const value = signal("");
  try {
    value.value = localStorage.getItem(key) ?? "";
    value.subscribe((text) =>
      text ? localStorage.setItem(key, text) : localStorage.removeItem(key),
    );
  } catch {
    // The browser refuses storage, so the value lasts as long as the page.
  }
  addEventListener("storage", (event) => {
    if (event.key === key) value.value = localStorage.getItem(key) ?? "";
  });
  return value;
}

/** Uses the tab's storage, which outlives a reload. A browser may refuse that. */
export function inTabStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
