import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const backend = process.env.RUNBOARD_UI && new URL(process.env.RUNBOARD_UI).origin;

// public/.gitkeep is copied on every build, so dist/ always holds a file for Go to embed.
export default defineConfig({
  plugins: [react(), tailwind()],
  resolve: { alias: { "@": "/src" } },
  build: {
    target: ["safari16.4", "chrome111", "firefox128"],
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
  },
  server: {
    host: "127.0.0.1",
    proxy: backend ? { "/api": { target: backend, changeOrigin: true, headers: { origin: backend } } } : undefined,
  },
  test: { include: ["src/**/*.test.{ts,tsx}"], environment: "jsdom", setupFiles: ["vitest.setup.ts"] },
});
