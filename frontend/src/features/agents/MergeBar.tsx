import { GitMerge, Play } from "lucide-react";
import { type CardDiff, call, useOp, useOpMutation, type Worktree } from "@/api";
import { usePressAction } from "@/features/actions";
import { plural } from "@/lib/format";
import { Button, Callout, toast, toastError } from "@/ui";
import { FileNames } from "./removal";
import type { Subject } from "./state";

export function MergeBar({
  subject,
  tree,
  diff,
  busy,
}: {
  subject: Subject;
  tree: Worktree;
  diff: CardDiff;
  busy: boolean;
}) {
  const press = usePressAction();
  const merge = useOpMutation("worktrees.merge", {
    onSuccess: ({ merged, reason }) => merged && toast(`Merged into ${tree.base}. ${reason ?? ""}`),
  });
  const refusal = merge.data?.merged === false ? merge.data : undefined;
  const missing = diff.missing.map(({ action }) => action);
  const running = diff.missing.some(({ state }) => state === "running");
  const askAgent = () => {
    const text = `Merging into ${tree.base} conflicts in: ${refusal?.files.join(", ")}. Commit your work, merge ${tree.base} into this branch, resolve the conflicts, and run the checks again.`;
    call("conversations.reply", { ...subject, text }).then(merge.reset, toastError);
  };
  const hasAgent = !!useOp("conversations.states", { project: subject.project }).data?.[subject.card];
  return (
    <div className="flex flex-col gap-2 border-t py-1.5 pr-1.5 pl-3">
      {refusal && (
        <div className="-ml-1.5">
          <Callout tone="danger">
            {refusal.reason}
            <FileNames names={refusal.files} />
            {refusal.conflict && hasAgent && (
              <Button size="sm" className="mt-2" onClick={askAgent}>
                Ask the agent to resolve it
              </Button>
            )}
          </Callout>
        </div>
      )}
      <div className="flex items-center gap-1.5">
        <p className="wrap-anywhere min-w-0 flex-1 text-muted text-sm">
          {busy
            ? "The agent is still working."
            : missing.length > 0
              ? `Needs a fresh pass of ${missing.join(", ")}.`
              : `${plural(diff.total, "file")} for ${tree.base}.`}
        </p>
        {missing.length > 0 && !busy && (
          <Button
            size="sm"
            icon={Play}
            busy={running}
            onClick={() => missing.map((name) => press(name, { card: subject.card }))}
          >
            Run checks
          </Button>
        )}
        <Button
          size="sm"
          variant={busy || missing.length > 0 ? "secondary" : "primary"}
          icon={GitMerge}
          disabled={busy || missing.length > 0}
          busy={merge.isPending}
          onClick={() => merge.mutate({ ...subject, tree: diff.tree })}
        >
          Merge
        </Button>
      </div>
    </div>
  );
}
