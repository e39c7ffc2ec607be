import { ConnectError } from "@connectrpc/connect";
import { effect, signal, useSignal } from "@preact/signals";
import { Abandoned, isOutage, offline, reasonOf, until } from "../network";
import { visits } from "../route";
import { t, textFor } from "../text";
import { settle } from "./taps";
import { visible } from "./visible";

/** How long a notice is on show, in milliseconds. */
const SHOWN = 10_000;

/** The latest thing that went wrong. It leaves by itself, or with the page. */
export const notice = signal("");
/** The text of the latest notice that told of a success instead. */
export const success = signal("");

export function tellSuccess(text: string) {
  notice.value = success.value = text;
}

function dismiss() {
  notice.value = "";
}

visits.subscribe(dismiss);
effect(() => {
  if (!notice.value || !visible.value) return;
  const timer = setTimeout(dismiss, SHOWN);
  return () => clearTimeout(timer);
});

/** A refusal comes in its call's language. We reword those that are written for programs. */
export function explain(error: unknown): string {
  if (!(error instanceof ConnectError)) return t("error.unexpected");
  if (isOutage(error)) return t(navigator.onLine ? "error.unreachable" : "error.no_network");
  const reason = reasonOf(error);
  return reason ? (textFor(`refusal.${reason}`) ?? error.rawMessage) : t("error.unexpected");
}

export function report(error: unknown) {
  if (error instanceof Abandoned) return;
  if (!(error instanceof ConnectError)) console.error(error);
  notice.value = explain(error);
}

/**
 * Runs a dialog's action. Once the dialog has closed, a call that is on its way may still finish,
 * but none waits out an outage. For the few that must, a notice says so.
 */
async function inDialog(dialog: HTMLDialogElement, action: () => Promise<unknown>) {
  const [closed, visit, unwanted] = [signal(false), visits.peek(), new AbortController()];
  let warning: ReturnType<typeof setTimeout> | undefined;
  function close() {
    closed.value = true;
  }
  function warn() {
    if (offline.peek()) notice.value = t("error.under_way");
  }
  dialog.addEventListener("close", close);
  const stop = effect(() => {
    if (visits.value === visit && !(closed.value && offline.value)) return;
    unwanted.abort();
    warning ??= setTimeout(warn, 100);
  });
  await until(unwanted.signal, action).finally(() => {
    stop();
    clearTimeout(warning);
    dialog.removeEventListener("close", close);
  });
}

/** Runs what a click asks for, one at a time. The button shows the wait, and a notice a refusal. */
export function useAction() {
  const busy = useSignal(false);
  return (action: () => Promise<unknown>) => async (event: Event) => {
    event.preventDefault();
    if (busy.value) return;
    const pressed = event instanceof SubmitEvent ? event.submitter : event.currentTarget;
    const button = pressed instanceof HTMLButtonElement ? pressed : undefined;
    const dialog = (event.target as Element).closest("dialog");
    busy.value = true;
    button?.setAttribute("aria-busy", "true");
    dismiss();
    await (dialog ? inDialog(dialog, action) : action()).catch(report);
    busy.value = false;
    button?.removeAttribute("aria-busy");
    if (button) settle(button);
  };
}
