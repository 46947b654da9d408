// Without a GPU, WebKit can take a tenth of a second over a screenful of new lines. This spreads them over several frames.
import type { CodeView, VirtualWindowSpecs } from "@pierre/diffs";

/** How many pixels of new lines a frame draws, on the slowest machine. */
const LEAST_STEP = 240;
/** Frames that draw a whole step should take about this long, painting included. */
const FRAME_MS = 35;
/** Lines that trail the scroll bar by more steps than this would be seen to run on after it has stopped. */
const MOST_STEPS_BEHIND = 8;

export interface Drawn {
  /** How far the lines trail the scroll position. It is negative on the way up. */
  lag: number;
  /** How much of the view is filled, from its top. Infinity is all of it. */
  filled: number;
}

export const ALL_DRAWN: Drawn = { lag: 0, filled: Number.POSITIVE_INFINITY };

/**
 * Says what the next frame draws, once the reader has scrolled by `moved` in a view that is `height` tall.
 * Over a short way the lines glide after the scroll position. After a long way they fill in from the top.
 */
export function nextDrawn({ lag, filled }: Drawn, moved: number, height: number, step: number): Drawn {
  if (step >= height) return ALL_DRAWN;
  const behind = Math.abs(lag + moved);
  if (filled >= height && behind <= step * MOST_STEPS_BEHIND) {
    return behind > step ? { ...ALL_DRAWN, lag: Math.sign(lag + moved) * (behind - step) } : ALL_DRAWN;
  }
  const kept = behind > step ? 0 : Math.max(0, filled - behind);
  return kept + step < height ? { lag: 0, filled: kept + step } : ALL_DRAWN;
}

/** Gives the step to take after one that took so long. On a fast machine it grows until every frame draws all. */
export function nextStep(step: number, tookMs: number, height: number) {
  const change = Math.min(Math.max(FRAME_MS / tookMs, 0.8), 1.1);
  return Math.max(LEAST_STEP, Math.min(Math.round(step * change), height));
}

/** Parts of the library that it does not export. Its version is pinned, and a browser test holds this to it. */
interface Insides {
  /** The part of the list to draw. It is set once at the start of every drawing. */
  windowSpecs: VirtualWindowSpecs;
  /** Holds the drawn lines, and sticks to the edges of the view. */
  stickyContainer: HTMLElement;
}

/** Makes a view pace its drawing while the reader scrolls. A move to a file or a line is still drawn at once. */
export function paceDrawing(view: CodeView<undefined, undefined>) {
  const insides = view as unknown as Insides;
  let span = insides.windowSpecs;
  let drawn = ALL_DRAWN;
  let step = LEAST_STEP;

  const timeFrame = (height: number) => {
    const began = performance.now();
    setTimeout(() => {
      step = nextStep(step, performance.now() - began, height);
    });
  };

  const draw = ({ top, bottom }: VirtualWindowSpecs) => {
    const [lastTop, scrollTop, height] = [view.renderState.scrollTop, view.getScrollTop(), view.getHeight()];
    // The library has yet to correct the position for edits above the reader, so this is the reader's own move.
    const moved = scrollTop - lastTop;
    const isScrolling = lastTop >= 0 && !view.pendingScrollTarget;
    if (isScrolling && Math.abs(drawn.lag + moved) >= step) timeFrame(height);
    drawn = isScrolling ? nextDrawn(drawn, moved, height, step) : ALL_DRAWN;

    const { lag, filled } = drawn;
    const isFilling = filled < height;
    span = isFilling ? { top: scrollTop, bottom: scrollTop + filled } : { top: top - lag, bottom: bottom - lag };
    // Left to stick, a part of a screenful would sink to the view's foot, and lagging lines would lose their file's header.
    Object.assign(insides.stickyContainer.style, { position: isFilling ? "static" : "sticky", marginTop: `${lag}px` });
    if (drawn !== ALL_DRAWN) view.render();
  };
  Object.defineProperty(insides, "windowSpecs", { get: () => span, set: draw });
}
