/** The client's own words. Those of cards, prompts and the log come from the server. */
import { computed } from "@preact/signals";
import { stored } from "./stored";
import * as features from "./text/features";
import { type Language, languageFor } from "./text/languages";

type KeysOf<Feature> = Feature extends { en: infer Texts } ? keyof Texts : never;
export type TextKey = KeysOf<(typeof features)[keyof typeof features]>;

const featureWith = new Map<string, Record<Language, Record<string, string>>>();
for (const feature of Object.values(features)) {
  for (const key of Object.keys(feature.en)) {
    if (featureWith.has(key)) throw new Error(`Two features have the text "${key}".`);
    featureWith.set(key, feature);
  }
}

export const chosenLanguage = stored("language");

export const language = computed(
  () => [chosenLanguage.value, ...navigator.languages].map(languageFor).find(Boolean) ?? "en",
);

/** The text for one of the server's words, which a later server may add to. */
export const textFor = (key: string) =>
  // French has a space before these signs, at which a line must not break.
  featureWith.get(key)?.[language.value][key]?.replace(/ (?=[:;?!])/g, "\u00a0");

export const t = (key: TextKey, values: Record<string, string | number> = {}): string =>
  (textFor(key) ?? key).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));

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
