import { useEffect, useState } from "preact/hooks";
import { pause, token } from "../api";
import { player } from "../player";
import { visible } from "./visible";

/**
 * Reads something when the page shows, and at once on `refresh` or a change of `inputs`.
 * With `every`, it reads again at that interval, in milliseconds.
 */
export function usePolled<T>(
  read: (signal: AbortSignal) => Promise<T>,
  every?: number,
  inputs: unknown[] = [],
) {
  const [state, setState] = useState<{ value?: T; error?: unknown }>({});
  const [asked, setAsked] = useState(0);
  const banned = !!player.value?.banned;
  useEffect(() => {
    if (!visible.value) return;
    const abort = new AbortController();
    const { signal } = abort;
    async function poll() {
      while (!signal.aborted) {
        const value = await read(signal);
        if (!signal.aborted) setState({ value });
        if (!every) return;
        await pause(every, signal);
      }
    }
    poll().catch((error) => signal.aborted || setState({ error }));
    return () => abort.abort();
  }, [asked, visible.value, token.value, banned, ...inputs]);
  return { ...state, refresh: () => setAsked((count) => count + 1) };
}
