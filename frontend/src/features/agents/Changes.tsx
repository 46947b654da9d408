import { GitBranch, Trash2 } from "lucide-react";
import { useOp, type Worktree } from "@/api";
import { Counts, Summary, useWork } from "@/features/changes";
import { LandControl } from "@/features/landing";
import { RunState } from "@/features/runs";
import { openLog } from "@/lib/route";
import { Button, CopyButton, ErrorNote, IconButton, Part, toastError } from "@/ui";
import { Behind } from "./Behind";
import { removeWorktree } from "./removal";
import type { Subject } from "./state";

/** A card's worktree: a summary of its changes, and the way back into the project. */
export function Changes({ subject, tree, busy }: { subject: Subject; tree: Worktree; busy: boolean }) {
  const { data: work, error } = useWork(subject);
  const setup = useOp("runs.get", tree.setup_run ? { run_id: tree.setup_run } : null).data;
  const remove = () => removeWorktree(subject).catch(toastError);
  const aside = (
    <>
      <CopyButton text={tree.dir} label="Copy the worktree's path" />
      <IconButton size="sm" icon={Trash2} label="Remove worktree" disabled={busy} onClick={remove} />
    </>
  );
  return (
    <Part title="Changes" aside={aside}>
      <div className="flex flex-col overflow-hidden rounded-lg border">
        <div className="flex h-9 items-center gap-2 border-b bg-sunken px-3">
          <GitBranch className="text-muted" />
          <code className="min-w-0 flex-1 truncate text-sm" title={tree.dir}>
            {tree.branch}
          </code>
          {work && <Counts files={work.files} />}
        </div>
        <Behind {...{ subject, tree, busy }} />
        {setup && setup.exit_code !== 0 && (
          <button
            type="button"
            onClick={() => openLog(setup.run_id)}
            className="flex h-8 items-center gap-2 border-b px-3 text-sm hover:bg-hover"
          >
            <span className="flex-1 text-left text-muted">Set-up: {setup.action}</span>
            <RunState run={setup} />
          </button>
        )}
        {error ? (
          <div className="p-2">
            <ErrorNote error={error} />
          </div>
        ) : work?.total ? (
          <>
            <Summary card={subject.card} work={work} />
            <LandControl {...{ subject, tree, work, busy }} />
          </>
        ) : (
          <div className="flex h-9 items-center gap-2 pr-1.5 pl-3 text-muted">
            <p className="flex-1 truncate">
              {!work ? "Comparing…" : tree.merged ? `Landed on ${tree.base}.` : "No changes yet."}
            </p>
            {work && tree.merged && (
              <Button size="sm" disabled={busy} onClick={remove}>
                Clean up
              </Button>
            )}
          </div>
        )}
      </div>
    </Part>
  );
}

/** What has changed in the project's own folder since a card without a worktree was claimed. */
export function ChangesInProject({ subject }: { subject: Subject }) {
  const work = useWork(subject).data;
  if (!work?.total) return null;
  return (
    <Part title="Changes" aside={<Counts files={work.files} />}>
      <div className="overflow-hidden rounded-lg border">
        <Summary card={subject.card} work={work} />
      </div>
    </Part>
  );
}
