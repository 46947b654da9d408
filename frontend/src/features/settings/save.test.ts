import { expect, test, vi } from "vitest";
import { queryClient } from "@/api";
import { saveSettings } from "./save";

test("a setting that could not be saved goes back, even if the app cannot be asked", async () => {
  vi.stubGlobal("fetch", () => Promise.reject(new Error("no answer")));
  const key = ["app.settings", {}];
  const stored = { theme: "light", max_runs: 4 };
  queryClient.setQueryData(key, stored);
  const saves = [saveSettings({ theme: "dark" }), saveSettings({ max_runs: 8 })];
  expect(queryClient.getQueryData(key)).toEqual({ theme: "dark", max_runs: 8 });
  await Promise.all(saves);
  expect(queryClient.getQueryData(key)).toEqual(stored);
});
