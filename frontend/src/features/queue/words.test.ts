import { expect, test } from "vitest";
import type { CardStage } from "@/api";
import { explain, label } from "./words";

const card = (fields: Partial<CardStage>): CardStage => ({
  project: "/shop",
  card: "T-3",
  title: "Pay",
  stage: "blocked",
  waits_for: ["T-1", "T-2"],
  ...fields,
});

test("a blocked card promises a start only if it is queued", () => {
  expect([label(card({})), explain(card({}))]).toEqual(["Blocked", "It waits for T-1, T-2."]);
  const queued = card({ queued: true, agent: "Codex" });
  expect([label(queued), explain(queued)]).toEqual(["Queued, blocked", "Codex starts once T-1, T-2 have landed."]);
});

test("work that was started by hand promises no checks and no landing", () => {
  expect(explain(card({ stage: "working" }))).toBe("");
  expect(explain(card({ stage: "working", queued: true, agent: "Codex", land: true }))).toContain("lands by itself");
});
