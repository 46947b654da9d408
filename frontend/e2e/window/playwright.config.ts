import { defineConfig } from "@playwright/test";

// Playwright only runs these tests. The window is driven by xdotool, on the display that xvfb-run provides.
export default defineConfig({
  testMatch: process.env.RUNBOARD_WINDOW_TESTS ?? "story.window.ts",
  outputDir: "../../test-results/window",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 40_000 },
  reporter: "list",
});
