// Builds the page that the desktop shell embeds, and configures its tests.

import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

/** KaTeX has each font in three formats. Every web view reads WOFF2, so the others stay out of the binary. */
const woff2Only: Plugin = {
  name: "woff2-only",
  enforce: "pre",
  transform: (code, id) =>
    id.endsWith("katex.min.css") ? code.replace(/,url\([^)]+\.(woff|ttf)\) format\([^)]+\)/g, "") : null,
};

export default defineConfig({
  plugins: [react(), woff2Only],
  // A web view reads JSON faster than the same data as code.
  json: { stringify: true, namedExports: false },
  // The guide and the icon lie outside this folder.
  server: { fs: { allow: [".", "../docs/guide", "../icons"] } },
  build: {
    // The CSP allows no data: URL.
    assetsInlineLimit: 0,
    // The page comes from the binary, where a large chunk costs no download.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // One other letter would have the web view keep and read a whole script at two bytes each.
    rolldownOptions: { output: { charset: "ascii" } },
  },
  test: { environment: "jsdom", globals: true, testTimeout: 30_000, setupFiles: ["src/api/unsealed.setup.ts"] },
});
