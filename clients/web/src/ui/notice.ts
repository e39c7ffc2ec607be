import { ConnectError } from "@connectrpc/connect";
import { effect, signal, useSignal } from "@preact/signals";
import { Abandoned, isOutage } from "../network";
import { visits } from "../route";
import { t } from "../text";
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

/** A refusal comes in the language that its call asked for. */
export const explain = (error: unknown) =>
  isOutage(error) ? t("error.unreachable") : ConnectError.from(error).rawMessage;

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
