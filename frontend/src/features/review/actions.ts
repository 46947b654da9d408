import { call, type WorkFile } from "@/api";
import { baseName } from "@/lib/format";
import { toast, toastError } from "@/ui";
import { isViewed, type Review } from "./context";

export const canEdit = ({ work }: Review) => !!work.to && !work.finished_at;

export const undoRevert = ({ subject }: Review) => call("work.undoRevert", subject);

/** Takes back what the view shows of a file, or one hunk of it, counted from 1. It asks nothing, since it can be undone. */
export function revert(review: Review, { path }: WorkFile, hunk?: number) {
  const message = `Reverted ${hunk ? "a hunk of " : ""}${baseName(path)}`;
  call("work.revert", { view: review.view, path, hunk }).then(
    () => toast(message, { undo: () => undoRevert(review) }),
    toastError,
  );
}

export function toggleViewed(review: Review, file: WorkFile) {
  const { path, object } = file;
  call("work.markViewed", { ...review.subject, path, object, viewed: !isViewed(review, file) }).catch(toastError);
}

/** Makes the files on screen the start of "since last look". */
export const markSeen = ({ view }: Review) => call("work.markSeen", view);
