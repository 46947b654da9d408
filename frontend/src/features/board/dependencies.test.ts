import { expect, test } from "vitest";
import type { Card } from "@/api";
import { blockedText, keyFor } from "./dependencies";

test("a blocked card names what it waits for, the broken dependencies first", () => {
  const dependencies = [
    { card: "a", title: "Schema", state: "met" },
    { card: "b", title: "Server", state: "open" },
    { card: "c", title: "Page", state: "unlanded" },
    { card: "d", state: "missing" },
  ];
  expect(blockedText({ dependencies } as Card)).toBe("Blocked by d (missing), Server, Page (not landed)");
});

test("a title stands for a card only if no other card has it", () => {
  const cards = [
    { key: "T-1", title: "Server" },
    { key: "T-2", title: "Docs" },
    { key: "T-3", title: "docs" },
  ] as Card[];
  expect(["t-2", "server", "Docs"].map((typed) => keyFor(typed, cards))).toEqual(["T-2", "T-1", "Docs"]);
});
