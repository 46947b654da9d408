// Which cards the owner has selected, to queue them together.
import type { Card } from "@/api";
import { createStore } from "@/lib/store";
import type { Lane } from "./lanes";

/** The keys of the selected cards. */
export const selected = createStore<ReadonlySet<string>>(new Set());

/** The card that was toggled last, from which a range reaches. */
let anchor: string | undefined;

export function clearSelection() {
  anchor = undefined;
  selected.set(new Set());
}

export function toggleSelected(key: string) {
  const next = new Set(selected.get());
  if (!next.delete(key)) next.add(key);
  anchor = key;
  selected.set(next);
}

export function select(cards: Card[]) {
  selected.set(new Set([...selected.get(), ...cards.map(({ key }) => key)]));
}

/** Adds the cards from the one toggled last to this one. If that is in another column, it adds this card alone. */
export function selectUpTo(lanes: Lane[], key: string) {
  const cards = lanes.find((lane) => lane.cards.some((card) => card.key === key))?.cards ?? [];
  const rows = [anchor, key].map((end) => cards.findIndex((card) => card.key === end)).filter((row) => row >= 0);
  select(cards.slice(Math.min(...rows), Math.max(...rows) + 1));
  anchor = key;
}

/** The selected cards that show, in the board's order. A card that a filter hides is never acted on unseen. */
export const shownSelection = (lanes: Lane[], keys: ReadonlySet<string>) =>
  keys.size === 0 ? [] : lanes.flatMap((lane) => lane.cards.filter(({ key }) => keys.has(key)));
