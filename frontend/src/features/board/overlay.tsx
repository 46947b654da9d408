import { useEffect } from "react";
import { type Move, useOp, type WaitingMove } from "@/api";
import { openLog } from "@/lib/route";
import { toast } from "@/ui";
import { cancelWaitingMove } from "./moves";

/** The ids of the moves whose outcome has been shown. */
const told = new Set<string>();

function tell({ title, from, column, failed }: WaitingMove, outcome: Move) {
  const stays = `“${title}” stays in ${from}`;
  if (outcome.moved) return toast(`Checks passed. Moved “${title}” to ${column}.`);
  if (!failed) return toast(`${stays}. ${outcome.reason}`, { error: true });
  const action = failed.started_at ? { label: "Show log", run: () => openLog(failed.run_id) } : undefined;
  toast(`${failed.action} did not ${failed.started_at ? "pass" : "run"}, so ${stays}.`, { error: true, action });
}

/** Says, on any screen, how each move that waited for its checks has ended, even if that was while the page was closed. */
export default function MoveOutcomes() {
  const moves = useOp("cards.waitingMoves", {}).data;
  useEffect(() => {
    for (const move of moves ?? []) {
      if (!move.outcome || told.has(move.id)) continue;
      told.add(move.id);
      tell(move, move.outcome);
      cancelWaitingMove(move.project, move.card);
    }
  }, [moves]);
  return null;
}
