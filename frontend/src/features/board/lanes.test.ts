import { expect, test } from "vitest";
import { arrange, locate, matcher, nearest, neighbour, noFilter, place, pushed, takesNewCards } from "./lanes";

const columns = [{ name: "Backlog" }, { name: "Doing" }, { name: "Done", done: true }];
const card = (key, column = "Backlog", more = {}) => ({ key, column, modified: new Date().toISOString(), ...more });
const cards = [card("a"), card("b"), card("c"), card("z", "Done")];
const picture = (lanes) => lanes.map((lane) => lane.cards.map(({ key }) => key).join("")).join("|");

test.each([
  ["b", "up", "bac||z"],
  ["b", "down", "acb||z"],
  ["a", "down", "bac||z"],
  ["c", "top", "cab||z"],
  ["a", "bottom", "bca||z"],
  ["b", "right", "ac|b|z"],
  ["z", "left", "abc|z|"],
])("pushing %s %s gives %s", (key, direction, expected) => {
  const lanes = arrange(columns, cards);
  const placement = pushed(lanes, locate(lanes, key), direction);
  expect(picture(arrange(columns, place(cards, placement)))).toBe(expected);
});

test.each([
  ["a", "up"],
  ["a", "top"],
  ["a", "left"],
  ["c", "down"],
  ["c", "bottom"],
  ["z", "right"],
])("%s cannot be pushed %s", (key, direction) => {
  const lanes = arrange(columns, cards);
  expect(pushed(lanes, locate(lanes, key), direction)).toBeUndefined();
});

test("a move gives the same board when it is applied twice, and ends last if its neighbour left", () => {
  const move = { card: "c", column: "Done", before: "z" };
  expect(picture(arrange(columns, place(place(cards, move), move)))).toBe("ab||cz");
  expect(picture(arrange(columns, place(cards, { ...move, before: "a" })))).toBe("ab||zc");
});

test("entry proof stays with a reorder and not with a move", () => {
  const proven = [card("z", "Done", { entry: { state: "proven" } })];
  expect(place(proven, { card: "z", column: "Done" })[0].entry).toEqual({ state: "proven" });
  expect(place(proven, { card: "z", column: "Doing" })[0].entry).toBeUndefined();
});

test("the cursor passes over empty columns and falls to the closest card", () => {
  const lanes = arrange(columns, cards);
  expect(neighbour(lanes, locate(lanes, "c"), "right").key).toBe("z");
  expect(neighbour(lanes, locate(lanes, "c"), "down")).toBeUndefined();
  expect(nearest(lanes, { lane: 0, row: 3 }).key).toBe("c");
  expect(nearest(arrange(columns, cards.slice(3))).key).toBe("z");
});

test("only old finished cards fold, and never one that is open, asked about or searched for", () => {
  const old = { modified: "2001-01-01T00:00:00Z" };
  const board = [card("a", "Backlog", old), card("x", "Done", old), card("y", "Done", { ...old, needs_human: true })];
  expect(picture(arrange(columns, board))).toBe("a||y");
  expect(arrange(columns, board)[2]).toMatchObject({ total: 2, old: 1 });
  for (const view of [{ unfolded: true }, { open: "x" }, { matches: () => true }]) {
    expect(picture(arrange(columns, board, view))).toBe("a||xy");
  }
});

test("filters of different kinds narrow, and choices of one kind widen", () => {
  const board = [
    card("a", "Backlog", { labels: ["bug"], assignee: "ada, bo" }),
    card("b", "Backlog", { labels: ["ui"], needs_human: true }),
    card("c"),
  ];
  const kept = (filter, found = undefined) =>
    picture([{ cards: board.filter(matcher({ ...noFilter, ...filter }, found, new Set(["c"]))) }]);
  expect(kept({ labels: ["bug", "ui"] })).toBe("ab");
  expect(kept({ labels: ["bug", "ui"], assignees: [""] })).toBe("b");
  expect(kept({ assignees: ["bo"] })).toBe("a");
  expect(kept({ needsMe: true })).toBe("bc");
  expect(kept({ needsMe: true }, new Set(["a", "c"]))).toBe("c");
});

test("no card starts in a column that is full or requires checks", () => {
  expect(takesNewCards({ column: { limit: 2 }, total: 1 })).toBe(true);
  expect(takesNewCards({ column: { limit: 2 }, total: 2 })).toBe(false);
  expect(takesNewCards({ column: { requires: ["test"] }, total: 0 })).toBe(false);
});
