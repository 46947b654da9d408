import { useOpMutation } from "@/api";
import { useDraft } from "@/lib/drafts";
import { baseName, plural } from "@/lib/format";
import { Button, Callout, Dialog, ErrorNote, Field, Textarea, toast, VisibleText } from "@/ui";
import { useReview } from "../context";
import { draftsOf, linesInWords } from "./words";

/** Sends all unsent comments, and a summary, as one request for changes. */
export function RequestDialog({ onClose }: { onClose: () => void }) {
  const { subject, view, comments, writing, setSinceLook } = useReview();
  const drafts = draftsOf(comments);
  const { draft, set } = useDraft(subject.project, subject.card, "Request for changes");
  const summary = draft?.text ?? "";
  const send = useOpMutation("comments.send", {
    quiet: true,
    onSuccess: ({ comments, told }) => {
      const count = plural(comments, "comment");
      toast(told ? `Sent ${count} to the agent` : `Left ${count} on the card. Tell its agent to read the card again.`);
      set();
      setSinceLook(true);
      onClose();
    },
  });
  const ready = drafts.length > 0 || !!summary.trim();
  return (
    <Dialog
      title="Request changes"
      description="An agent that was started from the card gets this as a message. One in a terminal finds it in get_card."
      onClose={onClose}
      onSubmit={() => ready && send.mutate({ view, summary })}
      footer={
        <Button type="submit" variant="primary" keys="mod+enter" disabled={!ready} busy={send.isPending}>
          {drafts.length > 0 ? `Send ${plural(drafts.length, "comment")}` : "Send"}
        </Button>
      }
    >
      {drafts.length > 0 && (
        <ul aria-label="Comments to send" className="divide-y rounded-lg border">
          {drafts.map(({ id, path, line, text }) => (
            <li key={id} className="flex gap-3 px-3 py-1.5">
              <code className="max-w-48 shrink-0 truncate text-muted text-sm leading-5">
                <VisibleText text={path ? baseName(path) + (line ? `:${line}` : "") : "All"} />
              </code>
              <span className="truncate">{text}</span>
            </li>
          ))}
        </ul>
      )}
      {writing && (
        <Callout>
          Your comment on {baseName(writing.path)}, {linesInWords(writing)}, has not been added, so it will not be sent.
        </Callout>
      )}
      <Field label={drafts.length > 0 ? "Summary, if you like" : "What should change?"}>
        <Textarea
          value={summary}
          onChange={({ target }) => set(target.value ? { text: target.value, base: "" } : undefined)}
        />
      </Field>
      <ErrorNote error={send.error} />
    </Dialog>
  );
}
