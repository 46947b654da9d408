import { useMemo } from "react";
import type { Comment, WorkFile } from "@/api";
import { CommentCard } from "../comments/CommentCard";
import { NewComment } from "../comments/CommentForm";
import { useReview } from "../context";
import { type Item, type Spot, spotFinder } from "./items";
import { WithoutLines } from "./WithoutLines";

/** All that stands at one spot of a file: its comments, and the one that is being written. */
export function LineNotes({ file, item, spot }: { file: WorkFile; item: Item; spot: Partial<Spot> }) {
  const { comments, writing } = useReview();
  const spotOf = useMemo(() => spotFinder(file, item.type === "diff" ? item.fileDiff : undefined), [file, item]);
  const isHere = (note: Pick<Comment, "path" | "end_line" | "old">) => {
    const { lineNumber, side } = spotOf(note);
    return note.path === file.path && lineNumber === spot.lineNumber && side === (spot.side ?? side);
  };
  return (
    <div className="flex max-w-3xl flex-col gap-1.5 whitespace-normal p-2 font-sans text-base text-fg">
      {item.type === "file" && <WithoutLines file={file} />}
      {comments.filter(isHere).map((comment) => (
        <CommentCard key={comment.id} comment={comment} quoted={comment.outdated || spot.lineNumber === 0} />
      ))}
      {writing && isHere(writing) && <NewComment key={`${writing.line} ${writing.end_line}`} writing={writing} />}
    </div>
  );
}
