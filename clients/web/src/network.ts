/** Gets calls through to a server that may restart, fall silent or ask for a pause. */
import { durationMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type Transport } from "@connectrpc/connect";
import { computed, signal } from "@preact/signals";
import { RetryInfoSchema } from "./gen/retry_info_pb";
import { visits } from "./route";

/** When an answer takes longer than this, the player is told. All times are in milliseconds. */
const LATE = 3_000;
/** The deadline of each try. Short ones use up dead connections; long ones suit a slow link. */
const DEADLINES = [4_000, 4_000, 8_000, 4_000, 4_000, 16_000];
/** The deadline of a call that is sent once, and the longest silence of a stream. */
const PATIENCE = 20_000;
/** A server that asks for a longer pause than this has refused the call. */
const LONGEST_PAUSE = 10_000;
/** The calls that are not safe to repeat. */
const SENT_ONCE = ["CreatePlayer", "ErasePlayer"];

/** How many calls are waiting for the server to come back. */
const waiting = signal(0);
export const offline = computed(() => waiting.value > 0);

/** What a call throws once nobody waits for it: its signal has aborted, or its page was left. */
export class Abandoned extends Error {}

/** The signal for a call that must go on when the page is left. */
export const ACROSS_PAGES = new AbortController().signal;

let page = new AbortController();
visits.subscribe(() => {
  page.abort();
  page = new AbortController();
});

/** The signal of the dialog whose action is under way, if there is one. */
let dialog: AbortSignal | undefined;

/** Runs a dialog's action. Its calls that have no signal are given up once `unwanted` aborts. */
export async function until(unwanted: AbortSignal, action: () => Promise<unknown>) {
  const release = () => {
    if (dialog === unwanted) dialog = undefined;
  };
  dialog = unwanted;
  unwanted.addEventListener("abort", release);
  await action().finally(release);
}

/** The stable reason of a refusal. Empty if the server did not answer. */
export const reasonOf = (error: unknown) =>
  ConnectError.from(error).metadata.get("citadels-reason") ?? "";

export function isOutage(error: unknown): boolean {
  if (!(error instanceof ConnectError)) return false;
  return reasonOf(error) ? error.code === Code.Unavailable : error.code !== Code.ResourceExhausted;
}

/** The pause that a refusal asks for before the next try, if it asks for one. */
export function retryDelay(error: unknown): number | undefined {
  const [info] = ConnectError.from(error).findDetails(RetryInfoSchema);
  return info && (info.retryDelay ? durationMs(info.retryDelay) : 0);
}

/** Waits that long, or until `signal` aborts. */
export const pause = (milliseconds: number, signal?: AbortSignal) =>
  new Promise<void>((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", wake);
  });

/** Counts as `offline` from `delay` on, until the function that it returns is called. */
function offlineAfter(delay: number): () => void {
  let counted = false;
  const count = () => {
    counted = true;
    waiting.value++;
  };
  const timer = delay ? setTimeout(count, delay) : void count();
  return () => {
    clearTimeout(timer);
    if (counted) waiting.value--;
  };
}

/** Called when a stream gets through. That ends its reader's outage, although the call goes on. */
const onStreaming = new Set<() => void>();

/** Repeats `call` until the server answers it, and says so meanwhile. A stream's reader needs it. */
export async function persist<T>(
  call: (failures: number) => Promise<T>,
  signal: AbortSignal = page.signal,
): Promise<T> {
  let backOnline: (() => void) | undefined;
  const reached = () => {
    backOnline?.();
    backOnline = undefined;
  };
  onStreaming.add(reached);
  try {
    for (let failures = 0; ; failures++) {
      try {
        return await call(failures);
      } catch (error) {
        const asked = retryDelay(error);
        if (!isOutage(error) && (asked === undefined || asked > LONGEST_PAUSE)) throw error;
        backOnline ??= offlineAfter(isOutage(error) ? 0 : LATE);
        const backOff = Math.min(250 * 2 ** failures, 2000) * (0.5 + Math.random());
        await pause(Math.max(asked ?? 0, backOff), signal);
        if (signal.aborted) throw new Abandoned();
      }
    }
  } finally {
    onStreaming.delete(reached);
    reached();
  }
}

/** One try of a call, which is cut if any of its steps passes its deadline. */
class Try {
  private readonly cut = new AbortController();
  readonly signal = this.cut.signal;
  readonly end = () => this.cut.abort();

  constructor(private readonly wanted: AbortSignal) {
    if (wanted.aborted) this.end();
    else wanted.addEventListener("abort", this.end, { signal: this.signal });
  }

  async step<T>(answer: Promise<T>, deadline: number, late = deadline): Promise<T> {
    const timer = setTimeout(this.end, deadline);
    const backOnline = offlineAfter(late);
    try {
      return await answer;
    } catch (error) {
      this.end();
      throw this.wanted.aborted ? new Abandoned() : error;
    } finally {
      clearTimeout(timer);
      // Deferred by one task, so that `persist` takes the count over without a gap.
      setTimeout(backOnline);
    }
  }

  async *each<T>(messages: AsyncIterable<T>, silence: number, late: number): AsyncIterable<T> {
    const iterator = messages[Symbol.asyncIterator]();
    try {
      for (let first = true; ; first = false) {
        const next = await this.step(iterator.next(), silence, late);
        if (next.done) return;
        if (first) for (const reached of onStreaming) reached();
        yield next.value;
      }
    } finally {
      this.end();
    }
  }
}

/**
 * Gives every call a deadline, and repeats a unary one until it is answered. A call without a signal
 * is abandoned with its page or dialog.
 * `timeoutMs` is how long a slow call or a quiet stream may be silent.
 */
export const persistent = (transport: Transport): Transport => ({
  unary(method, signal, timeoutMs, ...rest) {
    const once = SENT_ONCE.includes(method.name);
    const wanted = signal ?? (once ? ACROSS_PAGES : (dialog ?? page.signal));
    function send(deadline: number) {
      const attempt = new Try(wanted);
      const answer = transport.unary(method, attempt.signal, undefined, ...rest);
      return attempt.step(answer, timeoutMs ?? deadline, timeoutMs ?? LATE).finally(attempt.end);
    }
    if (once) return send(PATIENCE);
    return persist((failures) => send(DEADLINES[failures % DEADLINES.length] ?? PATIENCE), wanted);
  },

  async stream(method, signal, timeoutMs, ...rest) {
    const attempt = new Try(signal ?? page.signal);
    const silence = timeoutMs ? 2 * timeoutMs : PATIENCE;
    // A watched stream may have nothing to say until its next heartbeat.
    const late = timeoutMs ?? (method.name.startsWith("Watch") ? PATIENCE : LATE);
    const opening = transport.stream(method, attempt.signal, undefined, ...rest);
    const response = await attempt.step(opening, silence, late);
    return { ...response, message: attempt.each(response.message, silence, late) };
  },
});
