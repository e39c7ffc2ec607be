import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { Hourglass } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { duration, t } from "../text";
import { clockSkew } from "./LiveGame";

export function Clock({ deadline }: { deadline: Timestamp }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, Math.round((timestampMs(deadline) - now - clockSkew.value) / 1000));
  return (
    <span class={left <= 10 ? "clock urgent" : "clock"} role="timer" aria-label={t("time_left")}>
      <Hourglass />
      {left >= 3600
        ? duration(left)
        : `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")}`}
    </span>
  );
}
