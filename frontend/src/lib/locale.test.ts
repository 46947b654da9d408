import { afterEach, expect, test, vi } from "vitest";
import { repairLanguage } from "./locale";

afterEach(() => vi.unstubAllGlobals());

test.each([
  ["C", "en-US"],
  ["de-CH", "de-CH"],
])("the language %s becomes %s", (language, repaired) => {
  vi.stubGlobal("navigator", { language });
  repairLanguage();
  expect(navigator.language).toBe(repaired);
});
