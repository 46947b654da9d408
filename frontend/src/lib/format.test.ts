import { expect, test } from "vitest";
import { formatBytes, formatDuration } from "./format";

test("durations round without reaching the next unit", () => {
  const shown = [12, 1250, 9960, 59_600, 3_599_900].map(formatDuration);
  expect(shown).toEqual(["12 ms", "1.3 s", "10 s", "1 m 0 s", "1 h 0 m"]);
});

test("sizes use binary units", () => {
  expect([0, 1023, 1536, 64 * 2 ** 20].map(formatBytes)).toEqual(["0 B", "1023 B", "1.5 KiB", "64 MiB"]);
});
