import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defaultClientConditions, defineConfig } from "vite";

const here = import.meta.dirname;

export default defineConfig({
  root: here,
  // Chunks, fonts and workers are found from the file that names them, so one build serves any base path.
  base: "./",
  logLevel: "warn",
  resolve: {
    // The package's own mapping names the built file, and the dashboard is built from source.
    alias: { "#websocket": join(here, "../client/websocket-browser.ts") },
    // Markdown is parsed in a worker, and the parser's browser build needs a document.
    conditions: ["worker", ...defaultClientConditions],
  },
  // The server puts a fresh nonce in place of this one, for the styles that the editor adds.
  html: { cspNonce: "SKILLWIRE_NONCE" },
  build: {
    outDir: "../../dist/dashboard",
    emptyOutDir: true,
    // React libraries mark modules "use client", which means nothing in a page with no server rendering.
    rolldownOptions: { onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning) },
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    license: { fileName: "licences.md" },
  },
  plugins: [precompress(), fontLicence()],
});

/** The server sends these as they are, so it spends nothing on compression. */
function precompress() {
  return {
    name: "precompress",
    writeBundle({ dir }, bundle) {
      for (const name of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name))) {
        writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name)), { level: 9 }));
      }
    },
  };
}

/** licences.md covers only imported modules, and the font is reached from a stylesheet. */
function fontLicence() {
  return {
    name: "font-licence",
    generateBundle() {
      const source = readFileSync(join(here, "../../node_modules/@fontsource-variable/inter/LICENSE"));
      this.emitFile({ type: "asset", fileName: "licence-inter.txt", source });
    },
  };
}
