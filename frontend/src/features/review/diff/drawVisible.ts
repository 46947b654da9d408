import { VirtualizedFileDiff } from "@pierre/diffs";

interface Span {
  top: number;
  bottom: number;
}

/** A part of the library that it does not export. Its version is pinned, and a test holds this to it. */
export interface RangeFinder {
  height: number;
  computeRenderRangeFromWindow(diff: unknown, fileTop: number, window: Span): unknown;
}

/**
 * The library draws a whole screenful of a file as soon as its first line comes into view, which makes
 * scrolling stutter in WebKit. After this it draws only the part that is in view. Call it once.
 */
export function drawOnlyVisibleLines() {
  const finder = VirtualizedFileDiff.prototype as unknown as RangeFinder;
  const findRange = finder.computeRenderRangeFromWindow;
  finder.computeRenderRangeFromWindow = function (diff, fileTop, window) {
    const top = Math.max(window.top, fileTop);
    const bottom = Math.min(window.bottom, fileTop + this.height);
    return findRange.call(this, diff, fileTop, top < bottom ? { top, bottom } : window);
  };
}
