import { ConnectError } from "@connectrpc/connect";
import { effect, signal, useSignal } from "@preact/signals";
import { Abandoned, isOutage, reasonOf } from "../network";
import { visits } from "../route";
import { language, t, textFor } from "../text";
import { settle } from "./taps";
import { visible } from "./visible";

/** How long a notice is on show, in milliseconds. */
const SHOWN = 10_000;

/** The latest thing that went wrong. It leaves by itself, or with the page. */
export const notice = signal("");

function dismiss() {
  notice.value = "";
}

visits.subscribe(dismiss);
effect(() => {
  if (!notice.value || !visible.value) return;
  const timer = setTimeout(dismiss, SHOWN);
  return () => clearTimeout(timer);
});

/** The server's own sentence says most, but is always in English. */
export function explain(error: unknown): string {
  if (isOutage(error)) return t("error.unreachable");
  const translated = language.value !== "en" && textFor(`reason.${reasonOf(error)}`);
  return translated || ConnectError.from(error).rawMessage;
}

export function report(error: unknown) {
  if (!(error instanceof Abandoned)) notice.value = explain(error);
}

/** Runs what a click asks for, one at a time. The button shows the wait, and a notice a refusal. */
export function useAction() {
  const busy = useSignal(false);
  return (action: () => Promise<unknown>) => async (event: Event) => {
    event.preventDefault();
    if (busy.value) return;
    const pressed = event instanceof SubmitEvent ? event.submitter : event.currentTarget;
    const button = pressed instanceof HTMLButtonElement ? pressed : undefined;
    busy.value = true;
    button?.setAttribute("aria-busy", "true");
    dismiss();
    await action().catch(report);
    busy.value = false;
    button?.removeAttribute("aria-busy");
    if (button) settle(button);
  };
}
