import { useState } from "react";
import { useOp, useOpMutation } from "@/api";
import { plural } from "@/lib/format";
import { toast } from "@/ui";

const PAGE_SIZE = 200;

/** A run's changes, and the undo that was last asked for. onLeft is called when an undo leaves something. */
export function useUndoing(runId: string, onLeft: () => void) {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const { data: list, error } = useOp("undo.changes", { run_id: runId, limit }, { keepPrevious: true, fresh: true });
  const undo = useOpMutation("undo.apply", {
    onSuccess({ restored, left }) {
      if (left.length > 0) onLeft();
      else toast(restored.length > 0 ? `Put back ${plural(restored.length, "path")}.` : "Nothing needed putting back.");
    },
  });
  return {
    list,
    error,
    showMore: () => setLimit(limit * 2),
    /** The latest undo that has not been taken back, which is what Redo reverses. */
    standing: list?.steps.findLast((step) => !step.redo && !step.reversed),
    apply(id: string, force = false) {
      if (!undo.isPending) undo.mutate({ run_id: id, force });
    },
    busyWith: undo.isPending ? undo.variables.run_id : undefined,
    last: undo.data && { id: undo.variables.run_id, ...undo.data },
    forget: undo.reset,
  };
}

export type Undoing = ReturnType<typeof useUndoing>;
