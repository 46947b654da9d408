import { ArrowRight, Square, X } from "lucide-react";
import { type Card, call } from "@/api";
import { LiveLine } from "@/features/runs";
import { openLog } from "@/lib/route";
import { IconButton, toastError } from "@/ui";
import { useFacts } from "./context";
import { cancelWaitingMove } from "./moves";

/** What goes on for a card right now: its runs' live lines, and a move that waits for them. */
export function CardActivity({ card, tabIndex }: { card: Card; tabIndex?: number }) {
  const { project, runs, waitingMoves } = useFacts();
  const move = waitingMoves.find((one) => one.card === card.key);
  const own = runs.filter((run) => run.card === card.key).slice(0, 3);
  return (
    <>
      {own.map(({ run_id, action = "the command" }) => (
        <div key={run_id} className="relative mt-1.5 flex items-center rounded-[5px] bg-hover">
          <button
            type="button"
            tabIndex={tabIndex}
            aria-label={`Show the log of ${action}`}
            onClick={() => openLog(run_id)}
            className="min-w-0 flex-1 py-0.5 pl-1.5 text-left"
          >
            <LiveLine runId={run_id} />
          </button>
          <IconButton
            size="sm"
            icon={Square}
            label={`Stop ${action}`}
            tabIndex={tabIndex}
            className="*:size-2.5 *:fill-current"
            onClick={() => call("runs.stop", { run_id }).catch(toastError)}
          />
        </div>
      ))}
      {move && (
        <div className="relative mt-1 -mb-1 flex items-center gap-1 text-accent-fg text-xs">
          <ArrowRight className="size-3" />
          <span className="flex-1 truncate">Moves to {move.column} when the checks pass</span>
          <IconButton
            size="sm"
            icon={X}
            label="Cancel the move"
            tabIndex={tabIndex}
            onClick={() => cancelWaitingMove(project, card.key)}
          />
        </div>
      )}
    </>
  );
}
