import { call } from "@/api";
import { confirm, FileNames, toast } from "@/ui";
import type { Subject } from "./state";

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
