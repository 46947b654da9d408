import { expect, test } from "vitest";
import { checkOf, chipsOf, inWords, isBorrowed, staleness, standingOf, unmendedFailure } from "./checks";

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

test("the reason is told beside the files, and a pass that grants nothing does not read as one", () => {
  const reason = "The code changed while it ran.";
  expect(inWords({ state: "stale", reason, changed: ["a"] })).toBe(`${reason} Files: a`);
  expect(inWords({ state: "failed", reason, changed: ["a"] })).toMatch(/^Failed after .*while it ran\. Files: a$/);
  const unaccepted = { state: "passed", reason: "The action is not accepted yet." };
  expect([standingOf(unaccepted), standingOf({ state: "passed" })]).toEqual(["uncounted", "passed"]);
  expect(inWords(unaccepted)).toContain("no proof. The action is not accepted yet.");
});

test("a failure is shown until it is mended, and does not come back when the pass goes stale", () => {
  const failure = { run_id: "1", action: "test", command: "make", exit_code: 2, created_at: "2026-01-01T10:00:00Z" };
  const shown = (check, ...later) => unmendedFailure([...later, failure], () => check) === failure;
  const own = { state: "stale", run_id: "1", at: "2026-01-01T10:00:05Z" };
  expect(shown(own)).toBe(true);
  expect(shown({ state: "never" })).toBe(true);
  expect(shown({ state: "stale", run_id: "0", at: "2026-01-01T09:00:00Z" })).toBe(true);
  expect(shown(own, { command: "ls", exit_code: 0 })).toBe(true);
  expect(shown(own, { command: "make", exit_code: 0 })).toBe(false);
  expect(shown({ state: "passed", run_id: "0" })).toBe(false);
  expect(shown({ state: "stale", run_id: "2", at: "2026-01-01T11:00:00Z" })).toBe(false);
});

test("a pass is borrowed on a card with no change of its own", () => {
  const pass = { action: "test", state: "passed" };
  const borrowed = (card, own?) =>
    isBorrowed(own ?? pass, { key: "a", ...card }, { shared: {}, cards: own ? { a: { test: own } } : {} }, { columns });
  expect(borrowed({ column: "Backlog" })).toBe(true);
  expect(borrowed({ column: "Backlog", assignee: "claude" })).toBe(false);
  expect(borrowed({ column: "Doing" })).toBe(false);
  expect(borrowed({ column: "Backlog" }, pass)).toBe(false);
  expect(borrowed({ column: "Doing" }, { ...pass, borrowed: true })).toBe(true);
});
