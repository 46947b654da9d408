import { beforeEach, expect, test } from "vitest";
import type { Card } from "@/api";
import { arrange } from "./lanes";
import { clearSelection, selected, selectUpTo, shownSelection, toggleSelected } from "./selection";

const columns = [{ name: "Backlog" }, { name: "Doing" }];
const cards = [..."abcdef"].map(
  (key): Card => ({ key, id: key, title: key, path: key, modified: "", column: key < "e" ? "Backlog" : "Doing" }),
);
const lanes = arrange(columns, cards);
const shown = (among = lanes) =>
  shownSelection(among, selected.get())
    .map(({ key }) => key)
    .join("");

beforeEach(clearSelection);

test("a range reaches either way within a column, and never across columns", () => {
  toggleSelected("d");
  selectUpTo(lanes, "b");
  expect(shown()).toBe("bcd");
  selectUpTo(lanes, "f");
  toggleSelected("c");
  expect(shown()).toBe("bdf");
});

test("a card that the filter hides is left out", () => {
  toggleSelected("b");
  toggleSelected("a");
  expect(shown(arrange(columns, cards, { matches: ({ key }) => key !== "a" }))).toBe("b");
});
