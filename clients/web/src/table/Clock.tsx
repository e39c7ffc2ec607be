import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { signal } from "@preact/signals";
import { Hourglass } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { offline } from "../api";
import { duration, t } from "../text";

/** After this many time-outs in a row, the server gives a player's seat to a bot. */
export const TIME_OUTS = 3;
const URGENT_SECONDS = 10;

/** How far the server's clock is ahead of this page's own, in milliseconds, once it is known. */
const skew = signal<number | undefined>(undefined);

export function setServerTime(time: Timestamp | undefined) {
  if (time) skew.value = timestampMs(time) - performance.now();
}

/** The server's time now, in milliseconds. It is 0 until that is known. */
export const serverTime = () => (skew.value === undefined ? 0 : performance.now() + skew.value);

const digits = (seconds: number) =>
  seconds >= 3600
    ? duration(seconds)
    : `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

/** The time left. With `warns`, its last seconds say what happens then. */
export function Clock({ deadline, warns }: { deadline: Timestamp; warns?: boolean }) {
  const secondsLeft = () =>
    Math.max(
      0,
      Math.round((timestampMs(deadline) - performance.now() - (skew.peek() ?? 0)) / 1000),
    );
  const [, redraw] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => redraw(secondsLeft()), 250);
    return () => clearInterval(timer);
  }, [deadline]);
  const left = skew.value === undefined ? undefined : secondsLeft();
  const urgent = left !== undefined && left <= URGENT_SECONDS;
  return (
    <>
      <span class={urgent ? "clock urgent" : "clock"} role="timer" aria-label={t("time_left")}>
        <Hourglass />
        {left === undefined ? "–:––" : digits(left)}
        {/* The clock runs on, unless it is the server that is down. */}
        {offline.value && "?"}
      </span>
      {warns && urgent && <small>{t("clock.rule", { count: TIME_OUTS })}</small>}
    </>
  );
}
