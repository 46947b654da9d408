import { FileDiff, FileMinus, FilePlus, GitBranch, RefreshCw, Trash2 } from "lucide-react";
import { useEffect } from "react";
import { type FileChange, refresh, useOp, type Worktree } from "@/api";
import { LandControl } from "@/features/landing";
import { RunState } from "@/features/runs";
import { plural } from "@/lib/format";
import { openLog } from "@/lib/route";
import { Button, CopyButton, Diff, ErrorNote, IconButton, Part, toastError, VisibleText } from "@/ui";
import { Behind } from "./Behind";
import { Fold } from "./Fold";
import { removeWorktree } from "./removal";
import type { Subject } from "./state";

const reread = () => refresh("worktrees.diff");

/** A card's worktree: its diff, and the way back into the project. */
export function Changes({ subject, tree, busy }: { subject: Subject; tree: Worktree; busy: boolean }) {
  const { data: diff, error } = useOp("worktrees.diff", subject, { fresh: true });
  const setup = useOp("runs.get", tree.setup_run ? { run_id: tree.setup_run } : null).data;
  // The owner may have edited the worktree in another window.
  useEffect(() => {
    addEventListener("focus", reread);
    return () => removeEventListener("focus", reread);
  }, []);
  const remove = () => removeWorktree(subject).catch(toastError);
  const aside = (
    <>
      <CopyButton text={tree.dir} label="Copy the worktree's path" />
      <IconButton size="sm" icon={RefreshCw} label="Compare again" onClick={reread} />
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
          {diff && <Counts files={diff.files} />}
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
        ) : diff?.total ? (
          <>
            <div className="py-1">
              {diff.files.map((file) => (
                <File key={file.path} file={file} />
              ))}
              {diff.total > diff.files.length && (
                <p className="px-3 py-1 text-faint text-sm">
                  and {plural(diff.total - diff.files.length, "more file")}
                </p>
              )}
            </div>
            <LandControl {...{ subject, tree, diff, busy }} />
          </>
        ) : (
          <div className="flex h-9 items-center gap-2 pr-1.5 pl-3 text-muted">
            <p className="flex-1 truncate">
              {!diff ? "Comparing…" : tree.merged ? `Landed on ${tree.base}.` : "No changes yet."}
            </p>
            {diff && tree.merged && (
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

function Counts({ files }: { files: FileChange[] }) {
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + file[side], 0);
  return (
    <span className="flex shrink-0 gap-1.5 text-sm tabular-nums">
      {sum("added") > 0 && <span className="text-ok">+{sum("added")}</span>}
      {sum("removed") > 0 && <span className="text-danger">−{sum("removed")}</span>}
    </span>
  );
}

function File({ file }: { file: FileChange }) {
  const Icon = file.status === "added" ? FilePlus : file.status === "deleted" ? FileMinus : FileDiff;
  const summary = (
    <>
      <Icon role="img" aria-label={file.status} className="text-faint" />
      <span className="min-w-0 flex-1 truncate text-sm" title={file.path}>
        <VisibleText text={file.path} />
      </span>
      <Counts files={[file]} />
    </>
  );
  const unshown = file.binary ? "A binary file." : file.patch ? "No line changed." : "Too large to show here.";
  return (
    <Fold summary={summary} className="h-7 px-3">
      <div className="px-3 pt-0.5 pb-2">
        {file.patch?.includes("\n@@") ? <Diff patch={file.patch} /> : <p className="text-muted text-sm">{unshown}</p>}
      </div>
    </Fold>
  );
}
