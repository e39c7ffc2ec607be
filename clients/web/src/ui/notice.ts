import { ConnectError } from "@connectrpc/connect";
import { signal, useSignal } from "@preact/signals";
import { isOutage, reasonOf } from "../api";
import { language, t, textFor } from "../text";

/** The latest thing that went wrong, until it is dismissed. */
export const notice = signal("");

/** The server's own sentence says most, but is always in English. */
export function explain(error: unknown): string {
  if (isOutage(error)) return t("error.unreachable");
  const translated = language.value !== "en" && textFor(`reason.${reasonOf(error)}`);
  return translated || ConnectError.from(error).rawMessage;
}

export function report(error: unknown) {
  notice.value = explain(error);
}

/** Runs what a click asks for, one at a time, and shows a refusal as a notice. */
export function useAction() {
  const busy = useSignal(false);
  return (action: () => Promise<unknown>) => async (event: Event) => {
    event.preventDefault();
    if (busy.value) return;
    busy.value = true;
    notice.value = "";
    await action().catch(report);
    busy.value = false;
  };
}
