import { VirtualizedFileDiff } from "@pierre/diffs";
import { expect, test, vi } from "vitest";
import { drawOnlyVisibleLines, type RangeFinder } from "./drawVisible";

test("the library is asked only for the part of a file that is in view", () => {
  const prototype = VirtualizedFileDiff.prototype as unknown as RangeFinder;
  const findRange = vi.spyOn(prototype, "computeRenderRangeFromWindow").mockReturnValue({});
  drawOnlyVisibleLines();
  const file = Object.assign(Object.create(prototype), { height: 2000 });
  const askedAt = (top) => {
    file.computeRenderRangeFromWindow({}, 1000, { top, bottom: top + 800 });
    return findRange.mock.lastCall?.[2];
  };
  expect(askedAt(300)).toEqual({ top: 1000, bottom: 1100 });
  expect(askedAt(1500)).toEqual({ top: 1500, bottom: 2300 });
  expect(askedAt(2900)).toEqual({ top: 2900, bottom: 3000 });
  expect(askedAt(0)).toEqual({ top: 0, bottom: 800 });
});
