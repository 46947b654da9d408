import { MessageSquare } from "lucide-react";
import { EmptyState } from "@/ui";
import { useReview } from "../context";
import { CommentCard } from "./CommentCard";

const order = ["draft", "open", "addressed"];

/** All of a card's comments, with those that are addressed last. */
export function CommentList() {
  const { comments } = useReview();
  if (comments.length === 0) {
    return (
      <EmptyState icon={MessageSquare} title="No comments yet">
        Press the + beside a line, or drag it over several. The agent gets them together when you request changes.
      </EmptyState>
    );
  }
  return (
    <div className="flex flex-col gap-2 p-3">
      {comments
        .toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state))
        .map((comment) => (
          <CommentCard key={comment.id} comment={comment} quoted listed />
        ))}
    </div>
  );
}
