import { call } from "@/api";
import { confirm, toast, VisibleText } from "@/ui";
import type { Subject } from "./state";

const NAMED = 12;

export function FileNames({ names }: { names: string[] }) {
  if (names.length === 0) return null;
  return (
    <ul className="wrap-anywhere mt-1.5 font-mono text-fg text-sm">
      {names.slice(0, NAMED).map((name) => (
        <li key={name}>
          <VisibleText text={name} />
        </li>
      ))}
      {names.length > NAMED && <li className="font-sans text-muted">and {names.length - NAMED} more</li>}
    </ul>
  );
}

/** Asks before anything is lost, and again if there is more to lose by then. */
export async function removeWorktree(subject: Subject, discard?: string): Promise<void> {
  const { removed, files, confirm: agreed, kept_branch } = await call("worktrees.remove", { ...subject, discard });
  if (removed) {
    return toast(`Removed the worktree.${kept_branch ? ` Its commits are not merged, so ${kept_branch} stays.` : ""}`);
  }
  const message = (
    <>
      These are in no commit, and would be deleted for good:
      <FileNames names={files} />
    </>
  );
  if (await confirm({ title: "Remove the worktree?", message, action: "Delete them", danger: true })) {
    return removeWorktree(subject, agreed);
  }
}
