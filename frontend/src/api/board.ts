// The board is read as its changes, and a card that did not change stays the same object.
import { replaceEqualDeep } from "@tanstack/react-query";
import { call } from "./call";
import type { Board } from "./types.gen";

interface Edition {
  edition: string;
  board: Board;
}

/** Each project's board as the backend last sent it, without the moves that the screen shows early. */
const latest = new Map<string, Promise<Edition | undefined>>();

async function readChanges(project: string, before?: Edition): Promise<Edition> {
  const { edition, board, stretches } = await call("board.changes", { project, since: before?.edition });
  const cards = stretches.flatMap(({ kept, from, to }) =>
    (kept && before ? before.board : board).cards.slice(from, to),
  );
  return { edition, board: { ...board, cards } };
}

/** Reads take turns, because an edition serves only one. */
export async function readBoard(project: string): Promise<Board> {
  const next = Promise.resolve(latest.get(project)).then((before) => readChanges(project, before));
  latest.set(
    project,
    next.catch(() => undefined),
  );
  return (await next).board;
}

/** Keeps the parts of the shown board that are still true, without looking inside every card. */
export function shareBoard(shown: Board | undefined, next: Board): Board {
  if (!shown) return next;
  const same = shown.cards.length === next.cards.length && shown.cards.every((card, i) => card === next.cards[i]);
  const shared = replaceEqualDeep(shown, { ...next, cards: shown.cards });
  return same ? shared : { ...shared, cards: next.cards };
}
