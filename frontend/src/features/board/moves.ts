// A move shows at once, and goes back if the column refuses it.
import { call, type Move, type Run, type RunResult, subscribe } from "@/api";
import { isOpen } from "@/features/runs";
import { openLog } from "@/lib/route";
import { createStore } from "@/lib/store";
import { pause } from "@/lib/time";
import { toast, toastError } from "@/ui";
import { announcement, cursor, pointAt } from "./cursor";
import { type Placement, place } from "./lanes";
import { cachedCards, inTurn, showCards } from "./writes";

export type Intent = Placement & { project: string };
export type Refusal = Intent & { outcome: Move };

/** Moves that the backend has not answered yet. */
export const inFlight = createStore<Intent[]>([]);
/** Moves that wait for their checks to pass. */
export const afterChecks = createStore<Intent[]>([]);
export const refusal = createStore<Refusal | undefined>(undefined);

export function cancelWaitingMove(project: string, card: string) {
  afterChecks.set(afterChecks.get().filter((other) => other.project !== project || other.card !== card));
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
  if (card?.column !== intent.column) cancelWaitingMove(intent.project, intent.card);
  pointAt(intent.card, { focus });
  const outcome = await send({ ...intent }, override).catch(toastError);
  if (outcome?.moved) {
    const column = cachedCards(intent.project)?.filter((other) => other.column === intent.column) ?? [];
    const position = column.findIndex(({ key }) => key === intent.card) + 1;
    return announcement.set(`Moved ${card?.title} to ${intent.column}, ${position} of ${column.length}`);
  }
  if (outcome) refusal.set({ ...intent, outcome });
  if (cursor.get() === intent.card) pointAt(intent.card, { focus: false });
}

function runEnded(run_id: string): Promise<Run> {
  return new Promise((resolve, reject) => {
    const look = () =>
      call("runs.get", { run_id }).then(
        (run) => {
          if (isOpen(run)) return;
          stop();
          resolve(run);
        },
        (error) => {
          stop();
          reject(error);
        },
      );
    const stop = subscribe(({ type, topic, run }) => {
      if (type === "reload" || topic === "requests" || run?.run_id === run_id) void look();
    });
    void look();
  });
}

/** Runs the checks that a refusal names, and moves the card once all have passed. It outlives the screen. */
export async function runThenMove(refused: Refusal, press: (action: string) => Promise<RunResult | undefined>) {
  const { outcome, ...intent } = refused;
  const card = cardOf(intent);
  const stillWanted = () => afterChecks.get().includes(intent) && cardOf(intent)?.column === card?.column;
  const stays = `“${card?.title}” stays in ${card?.column}`;
  cancelWaitingMove(intent.project, intent.card);
  afterChecks.set([...afterChecks.get(), intent]);
  try {
    const started: string[] = [];
    for (const { action } of outcome.missing) {
      const result = await press(action);
      if (!result?.run_id || result.status === "denied" || result.status === "invalid") return;
      started.push(result.run_id);
    }
    const failed = (await Promise.all(started.map(runEnded))).find((run) => run.exit_code !== 0);
    if (!stillWanted()) return;
    if (failed) {
      const action = failed.started_at ? { label: "Show log", run: () => openLog(failed.run_id) } : undefined;
      return toast(`${failed.action} ${failed.started_at ? "did not pass" : "did not run"}, so ${stays}.`, {
        error: true,
        action,
      });
    }
    const again = await send(intent, false);
    if (again.moved) toast(`Checks passed. Moved “${card?.title}” to ${intent.column}.`);
    else toast(`${stays}. ${again.reason}`, { error: true });
  } catch (error) {
    toastError(error);
  } finally {
    afterChecks.set(afterChecks.get().filter((other) => other !== intent));
  }
}
