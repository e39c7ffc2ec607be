/** Regroups the features' texts into one module for each language, so that a reader loads one. */
import { fileURLToPath } from "node:url";
import { type Plugin, runnerImport } from "vite";

const INDEX = "virtual:texts";

/** Each feature's texts, by language and key. */
type Features = Record<string, Record<string, Record<string, string>>>;

const read = () =>
  runnerImport<Features>(fileURLToPath(new URL("../src/text/features.ts", import.meta.url)));

function textsIn(features: Features, language: string) {
  const texts: Record<string, string> = {};
  const entries = Object.values(features).flatMap((all) => Object.entries(all[language] ?? {}));
  for (const [key, text] of entries) {
    if (key in texts) throw new Error(`Two features have the text "${key}".`);
    // French has a space before these signs, at which a line must not break.
    texts[key] = text.replace(/ (?=[:;?!»])|(?<=«) /g, "\u00a0");
  }
  return texts;
}

export function textsByLanguage(): Plugin {
  let source: ReturnType<typeof read> | undefined;
  return {
    name: "texts-by-language",
    resolveId: (id) => (id.startsWith(INDEX) ? `\0${id}` : undefined),
    watchChange() {
      source = undefined;
    },
    async load(id) {
      if (!id.startsWith(`\0${INDEX}`)) return;
      source ??= read();
      const { module: features, dependencies } = await source;
      for (const file of dependencies) this.addWatchFile(file);
      const language = id.split("/")[1];
      if (language) return `export default ${JSON.stringify(textsIn(features, language))}`;
      const tags = Object.keys(features.common ?? {});
      return `export default { ${tags.map((tag) => `"${tag}": () => import("${INDEX}/${tag}")`)} }`;
    },
  };
}
