// A move shows at once, and goes back if the column refuses it.
import { call, type Move, type MoveCardInput, queryClient, type RunResult } from "@/api";
import { createStore } from "@/lib/store";
import { pause } from "@/lib/time";
import { toast, toastError } from "@/ui";
import { announcement, cursor, pointAt } from "./cursor";
import { place } from "./lanes";
import { cachedCards, inTurn, showCards } from "./writes";

export type Intent = Omit<MoveCardInput, "override">;
export type Refusal = Intent & { outcome: Move };

/** Moves that the backend has not answered yet. */
export const inFlight = createStore<Intent[]>([]);
export const refusal = createStore<Refusal | undefined>(undefined);

export function cancelWaitingMove(project: string, card: string) {
  call("cards.dropWaitingMove", { project, card }).catch(toastError);
}

const cardOf = ({ project, card }: Intent) => cachedCards(project)?.find(({ key }) => key === card);

async function send(intent: Intent, override: boolean): Promise<Move> {
  inFlight.set([...inFlight.get(), intent]);
  try {
    return await inTurn(async () => {
      // The screen goes first: on a large board the backend's work would slow its drawing.
      await pause();
      const outcome = await call("cards.move", { ...intent, override });
      if (outcome.moved) await showCards(intent.project, (cards) => place(cards, intent));
      // Queries tell the screen in the next task; without this wait the card would jump back for a frame.
      await pause();
      return outcome;
    });
  } finally {
    inFlight.set(inFlight.get().filter((other) => other !== intent));
  }
}

export async function moveCard(intent: Intent, { override = false, focus = true } = {}) {
  const card = cardOf(intent);
  if (card?.read_only) return toast("This card is read-only, so it stays where it is.", { error: true });
  pointAt(intent.card, { focus });
  const outcome = await send({ ...intent }, override).catch(toastError);
  if (outcome?.moved) {
    // Where the move chose no position, only the backend knows the one that the card got.
    if (intent.roughly || !(intent.before || intent.last)) {
      await queryClient.refetchQueries({ queryKey: ["board.get", { project: intent.project }] });
    }
    const column = cachedCards(intent.project)?.filter((other) => other.column === intent.column) ?? [];
    const position = column.findIndex(({ key }) => key === intent.card) + 1;
    return announcement.set(`Moved ${card?.title} to ${intent.column}, ${position} of ${column.length}`);
  }
  if (outcome) refusal.set({ ...intent, outcome });
  if (cursor.get() === intent.card) pointAt(intent.card, { focus: false });
}

/** Starts the checks that a refusal names. The backend then waits for them and moves the card, so a reload loses nothing. */
export async function runThenMove(refused: Refusal, press: (action: string) => Promise<RunResult | undefined>) {
  const { outcome, ...move } = refused;
  const runs: string[] = [];
  for (const { action } of outcome.missing) {
    const result = await press(action);
    if (!result?.run_id || result.status === "denied" || result.status === "invalid") return;
    runs.push(result.run_id);
  }
  await call("cards.moveAfterRuns", { move, runs }).catch(toastError);
}
