import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "../../cli/citadels/cli/web",
    emptyOutDir: true,
    // The Content-Security-Policy allows no font in a data: URL.
    assetsInlineLimit: 0,
    cssTarget: ["chrome123", "firefox121", "safari17.5"],
    license: { fileName: "licenses.txt" },
  },
  server: { proxy: { "/citadels.v1.": process.env.CITADELS_URL ?? "http://127.0.0.1:8080" } },
});
