import { ArrowDownToLine } from "lucide-react";
import { useEffect } from "react";
import { refresh, useOp, useOpMutation, type Worktree } from "@/api";
import { plural } from "@/lib/format";
import { Button, Callout, toast, VisibleText } from "@/ui";
import type { Subject } from "./state";

const recount = () => refresh("worktrees.behind");

/** Says what a worktree lacks: the commits that its base has gained, and whatever it could not be given. */
export function Behind({ subject, tree, busy }: { subject: Subject; tree: Worktree; busy: boolean }) {
  const behind = useOp("worktrees.behind", tree.merged ? null : subject, { fresh: true }).data ?? 0;
  const update = useOpMutation("worktrees.update", {
    onSuccess: ({ updated, commits }) => {
      if (updated && commits > 0) toast(`Brought in ${plural(commits, "commit")} from ${tree.base}`);
    },
  });
  // A commit in a terminal moves the base without any event.
  useEffect(() => {
    addEventListener("focus", recount);
    return () => removeEventListener("focus", recount);
  }, []);
  const refused = behind > 0 && update.data?.updated === false ? update.data : undefined;
  const button = (label: string) => (
    <Button size="sm" disabled={busy} busy={update.isPending} onClick={() => update.mutate(subject)}>
      {label}
    </Button>
  );
  return (
    <>
      {behind > 0 && !tree.merged && (
        <div className="flex h-9 items-center gap-2 border-b pr-1.5 pl-3 text-muted text-sm">
          <ArrowDownToLine />
          <p className="min-w-0 flex-1 truncate">
            Behind <code>{tree.base}</code> by {plural(behind, "commit")}
          </p>
          {button("Update")}
        </div>
      )}
      {refused && (
        <div className="border-b p-2">
          <Callout tone="danger">
            {refused.reason}
            {refused.files.map((file) => (
              <code key={file} className="block text-sm">
                <VisibleText text={file} />
              </code>
            ))}
          </Callout>
        </div>
      )}
      {tree.warning && (
        <div className="border-b p-2">
          <Callout tone="danger" actions={behind === 0 && button("Try again")}>
            <span className="whitespace-pre-line">{tree.warning}</span>
          </Callout>
        </div>
      )}
    </>
  );
}
