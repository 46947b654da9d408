// The board is read as its changes, and a card that did not change stays the same object.
import { replaceEqualDeep } from "@tanstack/react-query";
import { call } from "./call";
import type { Board, Card } from "./types.gen";

/** Each project's cards as the backend last sent them, without the moves that the screen shows early. */
const received = new Map<string, { edition: string; cards: Card[] }>();

export async function readBoard(project: string): Promise<Board> {
  const before = received.get(project);
  const { edition, board, stretches } = await call("board.changes", { project, since: before?.edition });
  const cards = stretches.flatMap(({ kept, from, to }) =>
    (kept && before ? before.cards : board.cards).slice(from, to),
  );
  received.set(project, { edition, cards });
  return { ...board, cards };
}

/** Keeps the parts of the shown board that are still true, without looking inside every card. */
export function shareBoard(shown: Board | undefined, next: Board): Board {
  if (!shown) return next;
  const same = shown.cards.length === next.cards.length && shown.cards.every((card, i) => card === next.cards[i]);
  const shared = replaceEqualDeep(shown, { ...next, cards: shown.cards });
  return same ? shared : { ...shared, cards: next.cards };
}
