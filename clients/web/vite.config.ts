import { defineConfig } from "vitest/config";
import { exportArt } from "./build/art.ts";
import { checkBrowsers, TARGETS } from "./build/browsers.ts";
import { preload } from "./build/preload.ts";
import { textsByLanguage } from "./build/texts.ts";

export default defineConfig({
  base: "./",
  plugins: [
    textsByLanguage(),
    preload("src/App.tsx"),
    checkBrowsers(),
    exportArt("../../services/citadels/services/sharing/art"),
  ],
  build: {
    outDir: "../../cli/citadels/cli/web",
    emptyOutDir: true,
    // The Content-Security-Policy allows no font in a data: URL.
    assetsInlineLimit: 0,
    target: TARGETS,
    cssCodeSplit: false,
    rolldownOptions: {
      treeshake: { moduleSideEffects: [{ test: /\/src\/(services|gen)\//, sideEffects: false }] },
    },
    license: { fileName: "licenses.txt" },
  },
  server: { proxy: { "/citadels.v1.": process.env.CITADELS_URL ?? "http://127.0.0.1:8080" } },
  test: { environment: "happy-dom" },
});
