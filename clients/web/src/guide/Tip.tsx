/** Guides a first game: each kind of prompt is explained the first time that it comes. */
import { Lightbulb } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { View } from "../gen/citadels/v1/board_pb";
import { stored } from "../stored";
import { useTable } from "../table/context";
import { t, textFor } from "../text";
import "./guide.css";

/** The topics that this browser has been told of, with spaces between, or `SKIPPED`. */
const explained = stored("guide");
const SKIPPED = "skipped";

export function restartGuide() {
  explained.value = "";
}

const isNew = (topic: string) =>
  explained.value !== SKIPPED && !explained.value.split(" ").includes(topic);

function learn(topic: string) {
  if (isNew(topic)) explained.value = `${explained.value} ${topic}`.trim();
}

/** A turn is one kind of prompt, but asks different things before and after gathering. */
function topicOf({ prompt, turn }: View) {
  if (prompt?.kind !== "turn" || !turn?.gathered) return prompt?.kind ?? "";
  return turn.buildsLeft ? "build" : "";
}

export function Tip() {
  const { view, offers, sending } = useTable();
  const topic = topicOf(view);
  const asked = offers.length > 0;
  // A prompt that the clock answers is explained again.
  useLayoutEffect(() => {
    if (asked && sending) learn(topic);
  }, [asked, sending]);
  const text = textFor(`tip.${topic}`);
  if (!asked || !text || !isNew(topic)) return null;
  return (
    <aside class="note tip" aria-label={t("guide")}>
      <Lightbulb />
      <p>{text.replace("{size}", `${view.citySize}`)}</p>
      <div class="buttons">
        <button
          type="button"
          class="button quiet"
          onClick={() => {
            explained.value = SKIPPED;
          }}
        >
          {t("guide.skip")}
        </button>
        <button type="button" class="button quiet" onClick={() => learn(topic)}>
          {t("guide.got_it")}
        </button>
      </div>
    </aside>
  );
}
