/** The client's own words. Those of cards, prompts and the log come from the server. */
import { computed } from "@preact/signals";
import { stored } from "./stored";
import en from "./text/en.json";
import fr from "./text/fr.json";
import zhHant from "./text/zh-Hant.json";

export type TextKey = keyof typeof en;

export const TEXTS: Record<string, typeof en> = { en, fr, "zh-Hant": zhHant };

export const chosenLanguage = stored("language");

export const language = computed(
  () =>
    [chosenLanguage.value, ...navigator.languages]
      .map((tag) => Object.keys(TEXTS).find((known) => known.split("-")[0] === tag.split("-")[0]))
      .find(Boolean) ?? "en",
);

export function t(key: TextKey, values: Record<string, string | number> = {}): string {
  const text = (TEXTS[language.value] ?? en)[key];
  return text.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

/** The text for one of the server's words, which a later server may add to. */
export const textFor = (key: string) => (key in en ? t(key as TextKey) : undefined);

const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

const unitOf = (seconds: number) => UNITS.find(([, size]) => seconds >= size) ?? UNITS[3];

export function duration(seconds: number): string {
  const [unit, size] = unitOf(seconds);
  const style = { style: "unit", unit, unitDisplay: "long", maximumFractionDigits: 1 } as const;
  return new Intl.NumberFormat(language.value, style).format(seconds / size);
}

export function ago(date: Date): string {
  const seconds = Math.max(60, (Date.now() - date.getTime()) / 1000);
  const [unit, size] = unitOf(seconds);
  return new Intl.RelativeTimeFormat(language.value).format(-Math.floor(seconds / size), unit);
}

export const listed = (names: string[]) => new Intl.ListFormat(language.value).format(names);
