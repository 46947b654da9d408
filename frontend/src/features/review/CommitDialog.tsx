import { useState } from "react";
import { useOpMutation } from "@/api";
import { useDraft } from "@/lib/drafts";
import { plural } from "@/lib/format";
import { Button, Dialog, ErrorNote, Field, Textarea, toast } from "@/ui";
import { useReview } from "./context";

/** Commits what a card has left uncommitted. */
export function CommitDialog({ title, onClose }: { title: string; onClose: () => void }) {
  // The review is kept as it was when the dialog opened, so that a later edit cannot be committed unseen.
  const [{ subject, view, work }] = useState(useReview());
  const { draft, set } = useDraft(subject.project, subject.card, "Message for a commit");
  const message = draft?.text ?? title;
  const commit = useOpMutation("work.commit", {
    quiet: true,
    onSuccess: (id) => {
      toast(`Committed as ${id.slice(0, 7)}`);
      set();
      onClose();
    },
  });
  return (
    <Dialog
      title={`Commit ${plural(work.uncommitted, "file")}`}
      description={
        <span className="wrap-anywhere">
          In {work.dir}, as they are now. Your commit hooks do not run.
          {work.others.length > 0 && " Other cards were worked on there too, so some of these changes may be theirs."}
        </span>
      }
      onClose={onClose}
      onSubmit={() => message.trim() && commit.mutate({ view, message })}
      footer={
        <Button type="submit" variant="primary" keys="mod+enter" disabled={!message.trim()} busy={commit.isPending}>
          Commit
        </Button>
      }
    >
      <Field label="Message">
        <Textarea required value={message} onChange={({ target }) => set({ text: target.value, base: title })} />
      </Field>
      <ErrorNote error={commit.error} />
    </Dialog>
  );
}
