/** Each seat's chance in a running game, for a spectator who asks to see it. */
import { useEffect, useState } from "preact/hooks";
import { reviewService } from "../api";
import { SeatValues } from "../replay/Chart";
import { stored } from "../stored";
import { useTable } from "../table/context";
import { t } from "../text";
import { Check } from "../ui/controls";
import { explain } from "../ui/notice";
import { THINKING } from "./patience";
import { percent } from "./percent";
import "./review.css";

const wanted = stored("chances");

export function LiveChances({ inviteCode }: { inviteCode: string }) {
  return (
    <div class="live-chances">
      <Check
        label={t("chances")}
        value={!!wanted.value}
        onChange={(on) => {
          wanted.value = on ? "shown" : "";
        }}
      />
      {wanted.value && <Chances inviteCode={inviteCode} />}
    </div>
  );
}

interface Answer {
  /** The revision of the prompt that was on show when they were asked for. */
  asked?: number;
  chances: number[];
  refusal?: unknown;
}

function Chances({ inviteCode }: { inviteCode: string }) {
  const { game, view } = useTable();
  const [answer, setAnswer] = useState<Answer>({ chances: [] });
  const asked = view.prompt?.revision;
  const stale = answer.asked !== asked;

  // One call at a time, which later moves do not cut short: a quick game would never get an answer.
  useEffect(() => {
    if (!stale) return;
    const abort = new AbortController();
    const options = { signal: abort.signal, timeoutMs: THINKING };
    reviewService.getChances({ gameId: game.id, inviteCode }, options).then(
      ({ chances }) => setAnswer({ asked, chances }),
      (refusal) => abort.signal.aborted || setAnswer({ asked, chances: [], refusal }),
    );
    return () => abort.abort();
  }, [stale, answer]);

  if (answer.refusal) return <small>{explain(answer.refusal)}</small>;
  return <SeatValues label={t("review.chart")} values={answer.chances} format={percent} />;
}
