import type { Card, Dependency } from "@/api";

/** Why a dependency is not met, where its card's column does not already say so. */
export const obstacles: Partial<Record<Dependency["state"], string>> = {
  unlanded: "not landed",
  missing: "missing",
  deleted: "deleted",
};

export const unmet = (card: Card) => card.dependencies?.filter(({ state }) => state !== "met") ?? [];

/** A dependency that no work can ever meet, so that the owner must restore it or take it off. */
export const isBroken = ({ state }: Dependency) => state === "missing" || state === "deleted";

/** Names what a card waits for, the broken dependencies first. */
export function blockedText(card: Card) {
  const names = unmet(card)
    .sort((a, b) => Number(isBroken(b)) - Number(isBroken(a)))
    .map(({ card: key, title, state }) => `${title || key}${obstacles[state] ? ` (${obstacles[state]})` : ""}`);
  return `Blocked by ${names.join(", ")}`;
}

/** Finds the card that the owner typed by its key, or by a title that no other card has. */
export function keyFor(typed: string, cards: Card[]) {
  const same = (text: string) => text.toLowerCase() === typed.toLowerCase();
  const titled = cards.filter(({ title }) => same(title));
  return (cards.find(({ key }) => same(key)) ?? (titled.length === 1 ? titled[0] : undefined))?.key ?? typed;
}
