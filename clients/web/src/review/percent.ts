import { language } from "../text";

/** A chance in whole percent. A sum of estimates can pass 1, and is cut there. */
export const percent = (chance: number, signDisplay: "auto" | "always" = "auto") =>
  Math.min(1, chance).toLocaleString(language.value, { style: "percent", signDisplay });
