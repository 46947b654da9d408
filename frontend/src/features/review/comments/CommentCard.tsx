import { Check, CircleCheck, CircleDot, Pencil, PencilLine, RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Comment, type CommentState, useOpMutation } from "@/api";
import { baseName } from "@/lib/format";
import { Badge, confirm, IconButton, Markdown, VisibleText } from "@/ui";
import { useReview } from "../context";
import { jumpTo } from "../jump";
import { Rewording } from "./CommentForm";
import { linesInWords } from "./words";

const looks = {
  draft: { word: "Not sent", icon: PencilLine, tone: "neutral" },
  open: { word: "Open", icon: CircleDot, tone: "accent" },
  addressed: { word: "Addressed", icon: CircleCheck, tone: "ok" },
} as const;

interface Props {
  comment: Comment;
  /** Shows the lines as they were when it was written. */
  quoted?: boolean;
  /** It stands in a list, away from its lines, and so leads to them. */
  listed?: boolean;
}

export function CommentCard({ comment, quoted, listed }: Props) {
  const { subject, view } = useReview();
  const { id, state, path, line, end_line, old, quote } = comment;
  const [rewording, setRewording] = useState(false);
  const edit = useOpMutation("comments.edit");
  const remove = useOpMutation("comments.delete");
  if (rewording) return <Rewording comment={comment} onClose={() => setRewording(false)} />;

  const { word, icon, tone } = looks[state];
  const setState = (state: CommentState) => edit.mutate({ view, id, state });
  const confirmRemoval = async () => {
    if (await confirm({ title: "Delete this comment?", action: "Delete", danger: true }))
      remove.mutate({ ...subject, id });
  };
  return (
    <article aria-label={`Comment on ${linesInWords(comment)}`} className="shrink-0 rounded-lg border bg-raised">
      <div className="flex h-8 items-center gap-0.5 pr-1 pl-2 text-muted text-sm">
        <Badge {...{ icon, tone }}>{word}</Badge>
        <span className="mx-1.5 flex min-w-0 flex-1">
          {listed && path ? (
            <button
              type="button"
              title={path}
              onClick={() => jumpTo({ path, line: end_line, old })}
              className="truncate text-accent-fg hover:underline"
            >
              <VisibleText text={baseName(path) + (line ? `:${line}` : "")} />
            </button>
          ) : (
            <span className="truncate first-letter:uppercase">{linesInWords(comment)}</span>
          )}
        </span>
        {state === "draft" && <IconButton size="sm" icon={Pencil} label="Edit" onClick={() => setRewording(true)} />}
        {state === "open" && (
          <IconButton size="sm" icon={Check} label="Mark as addressed" onClick={() => setState("addressed")} />
        )}
        {state === "addressed" && (
          <IconButton size="sm" icon={RotateCcw} label="Ask again" onClick={() => setState("draft")} />
        )}
        <IconButton size="sm" icon={Trash2} label="Delete" onClick={confirmRemoval} />
      </div>
      <div className="flex flex-col gap-1.5 px-2.5 pb-2">
        {quoted && quote && (
          <pre className="wrap-anywhere line-clamp-4 whitespace-pre-wrap border-line-strong border-l-2 pl-2 font-mono text-muted text-xs [tab-size:2]">
            {quote}
          </pre>
        )}
        <Markdown text={comment.text} />
        {comment.outdated && !comment.closed && (
          <p className="text-faint text-sm">
            {line ? "These lines have" : "The file has"} changed since you wrote this.
          </p>
        )}
      </div>
    </article>
  );
}
