import { navigate } from "@/lib/route";
import { createStore } from "@/lib/store";

/** The key of the card that the keyboard acts on. */
export const cursor = createStore<string | undefined>(undefined);

/** A card to scroll to as soon as a column has it. That column then clears the wish. */
export const wanted = createStore<{ key: string; focus: boolean } | undefined>(undefined);

/** The part of the card panel that takes the focus as soon as it shows. */
export const entering = createStore<"panel" | "description" | undefined>(undefined);

/** What screen readers are told of the last change. */
export const announcement = createStore("");

export function pointAt(key: string, { focus = true } = {}) {
  cursor.set(key);
  wanted.set({ key, focus });
}

export function openCard(key: string, enter?: "panel" | "description") {
  navigate({ screen: "board", card: key });
  pointAt(key, { focus: !enter });
  entering.set(enter);
}

/** Opens a card to the whole window. */
export const openWhole = (key: string) => navigate({ screen: "card", card: key });
