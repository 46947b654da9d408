import { FileDiff, Redo2, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Run, RunChanges } from "@/api";
import { Button, Callout, Dialog, VisibleText } from "@/ui";
import { ChangedFiles } from "./ChangedFiles";
import { Outcome, Steps } from "./Outcome";
import { type Undoing, useUndoing } from "./useUndoing";
import { describeChanges, undoWords } from "./words";

function UndoButtons({ run, undoing, size }: { run: Run; undoing: Undoing; size?: "sm" }) {
  const { list, standing, busyWith, apply } = undoing;
  return (
    <>
      {standing && (
        <Button size={size} icon={Redo2} busy={busyWith === standing.id} onClick={() => apply(standing.id)}>
          Redo
        </Button>
      )}
      {list && !list.dropped && run.changes?.state !== "whole" && (
        <Button size={size} icon={Undo2} busy={busyWith === run.run_id} onClick={() => apply(run.run_id)}>
          Undo
        </Button>
      )}
    </>
  );
}

function Bar({ run, changes }: { run: Run; changes: RunChanges }) {
  const [open, setOpen] = useState(false);
  const undoing = useUndoing(run.run_id, () => setOpen(true));
  const close = () => {
    setOpen(false);
    undoing.forget();
  };
  const summary = `${describeChanges(changes)} changed while it ran.`;
  const actions = (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        Show
      </Button>
      <UndoButtons run={run} undoing={undoing} size="sm" />
    </>
  );
  return (
    <>
      <Callout banner icon={FileDiff} actions={actions}>
        {summary} {changes.state !== "none" && <b className="font-medium">{undoWords[changes.state]}.</b>}
      </Callout>
      {open && (
        <Dialog
          size="xl"
          focus="dialog"
          title={summary.slice(0, -1)}
          description={
            <code className="line-clamp-2 text-sm">
              <VisibleText text={run.command.slice(0, 300)} />
            </code>
          }
          onClose={close}
          footer={
            <>
              <p className="flex-1 text-faint text-sm">
                Edits that others made in that time are listed and undone too.
              </p>
              <UndoButtons run={run} undoing={undoing} />
            </>
          }
        >
          <Outcome undoing={undoing} />
          <ChangedFiles runId={run.run_id} first={changes.first} undoing={undoing} />
          <Steps undoing={undoing} />
        </Dialog>
      )}
    </>
  );
}

/** Above a run's log: what changed while it ran, with the way to see it and to take it back. */
export function ChangesBar({ run }: { run: Run }) {
  if (!run.changes) return null;
  if (!run.changes.error) return <Bar run={run} changes={run.changes} />;
  return (
    <Callout banner tone="danger">
      {run.changes.error}
    </Callout>
  );
}
