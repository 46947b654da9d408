import { expect, test } from "vitest";
import { checkOf, chipsOf, staleness } from "./checks";

const columns = [{ name: "Backlog" }, { name: "Doing" }, { name: "Done", requires: ["lint"] }];

test("a card shows its actions, the project's test when there are none, and what is required next", () => {
  const chips = (actions, card, known = ["test", "lint"]) =>
    chipsOf({ actions, columns }, { column: "Backlog", ...card }, known);
  expect(chips([], {})).toEqual(["test"]);
  expect(chips([], {}, ["lint"])).toEqual([]);
  expect(chips([], { actions: ["e2e"] })).toEqual(["e2e"]);
  expect(chips([], { column: "Doing" })).toEqual(["test", "lint"]);
  expect(chips(["lint"], { column: "Done", actions: ["e2e", "lint"] })).toEqual(["lint", "e2e"]);
});

test("a card's own check beats the shared one, also between two cards with one id", () => {
  const checks = { shared: { test: { state: "passed" } }, cards: { "a~2": { test: { state: "failed" } } } };
  expect(checkOf(checks, { key: "a~2", id: "a" }, "test").state).toBe("failed");
  expect(checkOf(checks, { key: "a", id: "a" }, "test").state).toBe("passed");
  expect(checkOf(checks, { key: "constructor" }, "name").state).toBe("never");
});

test("staleness names the files", () => {
  expect(staleness({ reason: "The action changed." })).toBe("The action changed.");
  expect(staleness({ changed: ["a", "b"], changed_count: 2 })).toBe("Changed since: a, b");
  expect(staleness({ changed: [..."abcdef"], changed_count: 40 })).toBe(
    "Changed since: a, b, c, d, e and 35 more files",
  );
});
