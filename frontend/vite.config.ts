import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

const backend = process.env.RUNBOARD_UI && new URL(process.env.RUNBOARD_UI).origin;

/** Tailwind's reset names every element's ::before and ::after, which doubles what WebKit has to style. */
const resetElementsOnly = {
  postcssPlugin: "reset-elements-only",
  Rule(rule: { selectors: string[] }) {
    if (rule.selectors.includes("*") && rule.selectors.includes("::backdrop")) rule.selectors = ["*"];
  },
};

/** The entry only starts the first reads. The rest of the first screen must not wait for it to be asked for. */
const preloadFrame: Plugin = {
  name: "preload-frame",
  transformIndexHtml: (_html, { bundle = {} }) =>
    Object.values(bundle)
      .filter(({ name }) => name === "mount")
      .map(({ fileName }) => ({
        tag: "link",
        attrs: { rel: "modulepreload", crossorigin: true, href: `/${fileName}` },
        injectTo: "head",
      })),
};

// public/.gitkeep is copied on every build, so dist/ always holds a file for Go to embed.
export default defineConfig({
  plugins: [react(), tailwind(), preloadFrame],
  css: { postcss: { plugins: [resetElementsOnly] } },
  resolve: { alias: { "@": "/src" } },
  build: {
    target: ["safari16.4", "chrome111", "firefox128"],
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    // A file of the kit or of a feature matters only for its exports. Saying so lets the bundler look through an index,
    // and keep out of the first screen what only a lazy screen takes from it.
    rolldownOptions: {
      // The diff library would load these only for another highlighter or theme than ours. They come to over 10 MB.
      external: [/^shiki(\/|$)/, "@pierre/theming/themes", "@pierre/highlights/themes/loader"],
      treeshake: { moduleSideEffects: [{ test: /\/src\/(ui|features)\/.*\.tsx?$/, sideEffects: false }] },
    },
  },
  server: {
    host: "127.0.0.1",
    proxy: backend ? { "/api": { target: backend, changeOrigin: true, headers: { origin: backend } } } : undefined,
  },
  test: {
    include: ["src/**/*.test.{ts,tsx}", "lint/*.test.mjs"],
    environment: "jsdom",
    setupFiles: ["vitest.setup.ts"],
  },
});
