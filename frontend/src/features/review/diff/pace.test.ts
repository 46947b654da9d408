import { expect, test } from "vitest";
import { ALL_DRAWN, nextDrawn, nextStep } from "./pace";

const [HEIGHT, STEP] = [800, 250];

/** What each frame draws for these moves, and for the still frames that follow until all is drawn. */
function frames(...moves) {
  const all = [];
  let drawn = ALL_DRAWN;
  while (all.length < moves.length || (drawn !== ALL_DRAWN && all.length < 100)) {
    drawn = nextDrawn(drawn, moves[all.length] ?? 0, HEIGHT, STEP);
    all.push(drawn);
  }
  return all;
}

test("slow scrolling is drawn as it comes", () => {
  expect(frames(40, 250, -250)).toEqual([ALL_DRAWN, ALL_DRAWN, ALL_DRAWN]);
});

test("the lines glide after a short move, in either direction", () => {
  expect(frames(900).map(({ lag }) => lag)).toEqual([650, 400, 150, 0]);
  expect(frames(-600).map(({ lag }) => lag)).toEqual([-350, -100, 0]);
  expect(frames(900, -900).map(({ lag }) => lag)).toEqual([650, 0]);
});

test("the view fills from its top after a long move, and starts again after the next", () => {
  expect(frames(50_000, -9000).map(({ filled }) => filled)).toEqual([250, 250, 500, 750, Number.POSITIVE_INFINITY]);
});

test("lines that fall too far behind skip ahead", () => {
  expect(frames(1500, 1500)[1]).toEqual({ lag: 0, filled: STEP });
});

test("after any three moves no frame draws more than a step, and all is soon drawn", () => {
  const moves = [0, 90, 250, 251, 600, 1999, 2001, 70_000].flatMap((move) => [move, -move]);
  for (const series of moves.flatMap((a) => moves.flatMap((b) => moves.map((c) => [a, b, c])))) {
    let [position, top, bottom, most] = [0, 0, HEIGHT, 0];
    const drawn = frames(...series);
    for (const [index, { lag, filled }] of drawn.entries()) {
      position += series[index] ?? 0;
      const [newTop, newBottom] = [position - lag, position - lag + Math.min(filled, HEIGHT)];
      const kept = Math.max(0, Math.min(bottom, newBottom) - Math.max(top, newTop));
      most = Math.max(most, newBottom - newTop - kept);
      [top, bottom] = [newTop, newBottom];
    }
    expect({ series, fits: most <= STEP, ends: drawn.length <= 10 }).toEqual({ series, fits: true, ends: true });
  }
});

test("a fast machine soon draws every frame whole, and a slow one returns to the least step", () => {
  const after = (step, tookMs) => Array.from({ length: 15 }).reduce((last) => nextStep(last, tookMs, HEIGHT), step);
  expect(after(240, 8)).toBe(HEIGHT);
  expect(nextDrawn(ALL_DRAWN, 50_000, HEIGHT, HEIGHT)).toBe(ALL_DRAWN);
  expect(after(HEIGHT, 90)).toBe(240);
  expect(nextStep(400, 0, HEIGHT)).toBe(440);
});
