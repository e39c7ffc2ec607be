/** The client's languages, each under its own name. All but English are model-made. */
export const LANGUAGES = {
  en: "English",
  fr: "Français",
  "zh-Hans": "简体中文",
  "zh-Hant": "繁體中文",
};

export type Language = keyof typeof LANGUAGES;

/** One feature's texts. The compiler checks that every language has exactly English's keys. */
export const translated = <Key extends string>(
  texts: { en: Record<Key, string> } & Record<Language, Record<NoInfer<Key>, string>>,
): Record<Language, Record<Key, string>> => texts;

/** Our language for a tag such as "fr-CA" or "zh-HK", whose region may imply a script. */
export function languageFor(tag: string): Language | undefined {
  try {
    const { language, script } = new Intl.Locale(tag).maximize();
    return [`${language}-${script}`, language].find((id): id is Language => id in LANGUAGES);
  } catch {
    return undefined; // Not a language tag.
  }
}
