/** How well the bots play. The choice is remembered, and is the same wherever bots are seated. */
import { computed } from "@preact/signals";
import { stored } from "../stored";
import { t } from "../text";
import { Select } from "../ui/controls";

const LEVELS = ["easy", "normal", "hard"] as const;
const chosen = stored("level");

/** The id of the bot to seat. */
export const level = computed(() => LEVELS.find((id) => id === chosen.value) ?? "normal");

export function LevelSelect() {
  return (
    <Select
      label={t("level")}
      value={level.value}
      onChange={(id) => {
        chosen.value = id;
      }}
      options={LEVELS.map((id) => [id, t(`level.${id}`)] as const)}
    />
  );
}
