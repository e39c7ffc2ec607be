/** Exports the art, its colours and a font, from which the server draws a link's picture. */
import { readFile, writeFile } from "node:fs/promises";
import type { Plugin } from "vite";
import { decompress } from "wawoff2";
import { alcove, landscape, SKYLINE } from "../src/art/backdrops.ts";
import { portraits, stranger } from "../src/art/characters.ts";
import { plainHouse, scenes } from "../src/art/districts.ts";
import { EMBLEMS } from "../src/art/emblems.ts";

const FONT = "node_modules/@fontsource/source-sans-3";

/** For each rule that sets only variables, their values in the light theme. */
function colours(css: string) {
  const rules = [...css.matchAll(/^(:root|\[data-\w+="\w+"\]) \{([^}]*)\}/gm)];
  const found: Record<string, Record<string, string>> = {};
  for (const [, selector = "", body = ""] of rules)
    for (const [, name = "", colour = ""] of body.matchAll(/--(\w+): (?:light-dark\()?(#\w+)/g)) {
      const scope = selector.replace(/\[data-(\w+)="(\w+)"\]/, "$1 $2");
      found[scope] = { ...found[scope], [name]: colour };
    }
  return found;
}

export const exportArt = (folder: string): Plugin => ({
  name: "export-art",
  apply: "build",
  async closeBundle() {
    const styles = ["base", "cards"].map((name) => readFile(`src/styles/${name}.css`, "utf8"));
    const art = {
      colours: colours((await Promise.all(styles)).join("\n")),
      emblems: EMBLEMS,
      skyline: SKYLINE,
      shapes: { ...scenes, ...portraits, alcove, landscape, plainHouse, stranger },
    };
    const font = await readFile(`${FONT}/files/source-sans-3-latin-700-normal.woff2`);
    await writeFile(`${folder}/art.json`, `${JSON.stringify(art)}\n`);
    await writeFile(`${folder}/font.ttf`, await decompress(font));
    await writeFile(`${folder}/font-license.txt`, await readFile(`${FONT}/LICENSE`));
  },
});
