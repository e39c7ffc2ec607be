import type { Plugin } from "vite";

/** Has the page fetch a module that its first script imports later, without waiting for that. */
export const preload = (source: string): Plugin => ({
  name: "preload",
  transformIndexHtml(_, { bundle = {}, chunk: entry }) {
    const chunk = Object.values(bundle).find(
      (file) => file.type === "chunk" && file.moduleIds.some((id) => id.endsWith(source)),
    );
    const files = chunk?.type === "chunk" ? [chunk.fileName, ...chunk.imports] : [];
    return files
      .filter((file) => file !== entry?.fileName && !entry?.imports.includes(file))
      .map((file) => ({
        tag: "link",
        attrs: { rel: "modulepreload", crossorigin: true, href: `./${file}` },
        injectTo: "head",
      }));
  },
});
