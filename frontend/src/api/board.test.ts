import { expect, test, vi } from "vitest";
import { readBoard, shareBoard } from "./board";
import { call } from "./call";

vi.mock("./call", () => ({ call: vi.fn() }));

const board = (...keys) => ({ columns: [{ name: "Backlog" }], cards: keys.map((key) => ({ key })) });
const sent = (from, to) => ({ kept: false, from, to });
const kept = (from, to) => ({ kept: true, from, to });

test("reads take turns, keep the cards that did not change, and start afresh after a failure", async () => {
  vi.mocked(call)
    .mockResolvedValueOnce({ edition: "1", board: board("a", "b", "c"), stretches: [sent(0, 3)] })
    .mockResolvedValueOnce({ edition: "2", board: board("d"), stretches: [kept(1, 3), sent(0, 1)] })
    .mockRejectedValueOnce(new Error("down"))
    .mockResolvedValueOnce({ edition: "3", board: board(), stretches: [] });
  const [first, second] = await Promise.all([readBoard("/p"), readBoard("/p")]);
  expect(second).toEqual(board("b", "c", "d"));
  expect(second.cards[0]).toBe(first.cards[1]);
  await expect(readBoard("/p")).rejects.toThrow("down");
  expect(await readBoard("/p")).toEqual(board());
  expect(vi.mocked(call).mock.calls.map(([, { since }]) => since)).toEqual([undefined, "1", "2", undefined]);
});

test("a board that did not change stays the same object, and one that did keeps its columns", () => {
  const shown = board("a", "b");
  expect(shareBoard(shown, { ...board(), cards: [...shown.cards] })).toBe(shown);
  const moved = shareBoard(shown, { ...board(), cards: shown.cards.toReversed() });
  expect(moved.columns).toBe(shown.columns);
  expect(moved.cards[0]).toBe(shown.cards[1]);
});
