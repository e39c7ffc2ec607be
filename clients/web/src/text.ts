/** The client's own words. Those of cards, prompts and the log come from the server. */
import loaders from "virtual:texts";
import { computed, effect, signal } from "@preact/signals-core";
import { stored } from "./stored";
import type * as features from "./text/features";
import { type Language, languageFor } from "./text/languages";

type KeysOf<Feature> = Feature extends { en: infer Texts } ? keyof Texts : never;
export type TextKey = KeysOf<(typeof features)[keyof typeof features]>;

export const chosenLanguage = stored("language");

const wanted = computed(
  () => [chosenLanguage.value, ...navigator.languages].map(languageFor).find(Boolean) ?? "en",
);

const loaded = signal<{ language: Language; texts: Record<string, string> }>({
  language: wanted.peek(),
  texts: {},
});

/** The language on show. A newly chosen one takes over once its texts have come. */
export const language = computed(() => loaded.value.language);

/** Resolves once there are texts to show. */
export const textsLoaded = new Promise<void>((resolve) => {
  effect(() => {
    const language = wanted.value;
    loaders[language]().then(({ default: texts }) => {
      if (language !== wanted.peek()) return;
      loaded.value = { language, texts };
      resolve();
    });
  });
});

/** The text for one of the server's words, which a later server may add to. */
export const textFor = (key: string): string | undefined => loaded.value.texts[key];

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

export const dateTime = (time?: { seconds: bigint }) =>
  new Date(Number(time?.seconds) * 1000).toLocaleString(language.value, {
    dateStyle: "medium",
    timeStyle: "short",
  });
