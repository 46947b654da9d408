import { expect, test } from "vitest";
import { cardName, formatBytes, formatCount, formatDuration, initials } from "./format";

test("durations round without reaching the next unit", () => {
  const shown = [12, 1250, 9960, 59_600, 3_599_900].map(formatDuration);
  expect(shown).toEqual(["12 ms", "1.3 s", "10 s", "1 m 0 s", "1 h 0 m"]);
});

test("sizes use binary units", () => {
  expect([0, 1023, 1536, 64 * 2 ** 20].map(formatBytes)).toEqual(["0 B", "1023 B", "1.5 KiB", "64 MiB"]);
});

test("initials tell apart names that begin alike", () => {
  expect(["claude-code", "claude", "@codex", "cursor"].map(initials)).toEqual(["CC", "Cl", "Co", "Cu"]);
});

test("a card's name leaves out an id that repeats the title", () => {
  expect(cardName("fix-login", "Fix: login loops")).toBe("Fix: login loops");
  expect(cardName("T-1", "Add the greeting")).toBe("T-1 Add the greeting");
  expect(cardName("fix-login")).toBe("fix-login");
});

test("counts are grouped as English groups them", () => {
  for (const count of [0, 999, 1000, 50_000, 123_456, 1_234_567]) {
    expect(formatCount(count)).toBe(count.toLocaleString("en"));
  }
});
