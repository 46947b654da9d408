import { expect, test } from "vitest";
import type { Landing } from "@/api";
import { progressOf, promiseOf } from "./words";

const landing = (card: string, state: Landing["state"], second: number, branch = "main"): Landing => ({
  ...{ id: card, project: "/shop", card, title: card, branch, state },
  ...{ by: { kind: "owner" }, queued_at: `2026-01-01T00:00:0${second}Z` },
});

test("a queued card names only those ahead of it on its own branch", () => {
  const own = landing("C", "queued", 3);
  const others = [landing("A", "checking", 1), landing("B", "queued", 2), landing("D", "queued", 4)];
  const aside = [landing("E", "mending", 0), landing("F", "queued", 0, "dev")];
  expect(progressOf(own, [...others, own, ...aside])).toBe("Queued for main, behind A, B.");
});

test("no check is promised that will not run", () => {
  const preview = (...checks: string[]) => ({ message: "", commits: [], conflicts: [], checks });
  expect(promiseOf(preview("test"), "main", "merge", false)).toContain("only when test has passed");
  expect(promiseOf(preview("test"), "main", "merge", true)).toContain("without test");
  expect(promiseOf(preview(), "main", "squash", false)).toContain("unchecked");
});
