// Changes to cards. They reach the backend one at a time, in the order the owner made them.
import { type Board, type Card, type CardDetail, call, type EditCardInput, isCode, queryClient, refresh } from "@/api";
import { getRoute, navigate } from "@/lib/route";
import { pause } from "@/lib/time";
import { toast, toastError } from "@/ui";
import { announcement, pointAt } from "./cursor";

let last: Promise<unknown> = Promise.resolve();

export function inTurn<T>(write: () => Promise<T>): Promise<T> {
  const done = last.then(write);
  last = done.catch(() => {});
  return done;
}

export const cachedCards = (project: string) => queryClient.getQueryData<Board>(["board.get", { project }])?.cards;

/** Shows a finished change at once. A read that began before it would undo it, so that one starts again. */
export async function showCards(project: string, change: (cards: Card[]) => Card[]) {
  const queryKey = ["board.get", { project }];
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData<Board>(queryKey, (board) => board && { ...board, cards: change(board.cards) });
  refresh("board.get");
}

export function createCard(project: string, fields: { title: string; column?: string; body?: string }) {
  return inTurn(async () => {
    const card = await call("cards.create", { project, ...fields });
    await showCards(project, (cards) => (cards.some(({ key }) => key === card.key) ? cards : [...cards, card]));
    announcement.set(`Created ${card.title} in ${card.column}`);
    return card;
  });
}

export async function restoreCard(project: string, undo: string) {
  const card = await inTurn(() => call("cards.restore", { project, undo }));
  pointAt(card.key);
  return card;
}

export function deleteCard(project: string, { key, title }: Card) {
  inTurn(async () => {
    const { undo } = await call("cards.delete", { project, card: key });
    if (getRoute().card === key) navigate({ card: undefined }, { replace: true });
    await showCards(project, (cards) => cards.filter((card) => card.key !== key));
    toast(`Deleted “${title}”`, { undo: () => restoreCard(project, undo) });
  }).catch(toastError);
}

type Edit = Omit<EditCardInput, "project" | "card" | "revision">;
const ATTEMPTS = 3;

/**
 * Edits a card as it is on disk now. change sees that state, and answers undefined if the edit no longer fits it.
 * So an outside change to another field is kept, and one to the same field is noticed. Resolves to whether it saved.
 */
export function editCard(project: string, card: string, change: (now: CardDetail) => Edit | undefined) {
  return inTurn(async () => {
    for (let attempt = 1; ; attempt++) {
      const now = await call("cards.get", { project, card });
      const edit = change(now);
      try {
        const after = edit ? await call("cards.edit", { project, card, revision: now.revision, ...edit }) : now;
        const queryKey = ["cards.get", { project, card }];
        await queryClient.cancelQueries({ queryKey });
        queryClient.setQueryData(queryKey, after);
        refresh("cards.get");
        // Queries tell the screen in the next task; a draft dropped before that would flash the old text.
        await pause();
        return !!edit;
      } catch (error) {
        if (!isCode(error, "conflict") || attempt === ATTEMPTS) throw error;
      }
    }
  });
}
