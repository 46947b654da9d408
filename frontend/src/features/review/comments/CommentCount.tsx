import { MessageSquare } from "lucide-react";
import { useReview } from "../context";
import { unsettled } from "./words";

/** How many of a file's comments are not addressed yet. */
export function CommentCount({ path }: { path: string }) {
  const count = unsettled(useReview().comments).filter((comment) => comment.path === path).length;
  if (count === 0) return null;
  return (
    <span className="flex shrink-0 items-center gap-0.5 text-accent-fg text-xs tabular-nums">
      <MessageSquare role="img" aria-label="Comments:" className="size-3!" />
      {count}
    </span>
  );
}
