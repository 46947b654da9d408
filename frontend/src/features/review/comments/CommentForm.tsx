import { type KeyboardEvent, useEffect, useRef } from "react";
import { type Comment, useOpMutation } from "@/api";
import { useDraft } from "@/lib/drafts";
import { Button, ErrorNote, Textarea } from "@/ui";
import { type Review, useReview } from "../context";
import { focusChanges } from "../jump";
import { linesInWords } from "./words";

interface Props {
  label: string;
  /** The name under which unsaved text is kept, since scrolling far away takes the form off the page. */
  name: string;
  initial?: string;
  action: string;
  saving: { isPending: boolean; error: Error | null };
  save: (text: string) => Promise<unknown>;
  /** Asked as the form appears. */
  takesFocus: () => boolean;
  onClose: () => void;
}

function CommentForm({ label, name, initial = "", action, saving, save, takesFocus, onClose }: Props) {
  const { project, card } = useReview().subject;
  const { draft, set } = useDraft(project, card, name);
  const text = draft?.text ?? initial;
  const field = useRef<HTMLTextAreaElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only as the form appears
  useEffect(() => {
    if (!takesFocus()) return;
    const enter = () => {
      field.current?.focus({ preventScroll: true });
      field.current?.setSelectionRange(text.length, text.length);
    };
    enter();
    // By the next frame the diff has made room for the form, and a menu that opened it has let go of the focus.
    const frame = requestAnimationFrame(() => {
      if (document.activeElement !== field.current) enter();
      field.current?.form?.scrollIntoView({ block: "nearest" });
    });
    return () => cancelAnimationFrame(frame);
  }, []);

  const close = () => {
    focusChanges();
    onClose();
  };
  const discard = () => {
    set();
    close();
  };
  const submit = () => {
    // A failure shows under the field.
    if (text.trim() && !saving.isPending) save(text).then(discard, () => {});
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit();
    else return;
    event.preventDefault();
  };
  return (
    <form onKeyDown={onKeyDown} className="flex scroll-my-10 flex-col gap-2 rounded-lg border bg-raised p-2">
      <Textarea
        ref={field}
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={({ target }) => set(target.value === initial ? undefined : { text: target.value, base: initial })}
      />
      <ErrorNote error={saving.error} />
      <div className="flex flex-wrap justify-end gap-1.5">
        <Button size="sm" variant="ghost" onClick={discard}>
          Cancel
        </Button>
        <Button
          size="sm"
          variant="primary"
          keys="mod+enter"
          disabled={!text.trim()}
          busy={saving.isPending}
          onClick={submit}
        >
          {action}
        </Button>
      </div>
    </form>
  );
}

/** The comments whose form has had the focus. Scrolling back to one must not take it again. */
const entered = new WeakSet<object>();

export function NewComment({ writing }: { writing: NonNullable<Review["writing"]> }) {
  const { setWriting } = useReview();
  const add = useOpMutation("comments.add", { quiet: true });
  return (
    <CommentForm
      label={`Comment on ${linesInWords(writing)}`}
      name={`Comment on ${writing.path}, ${linesInWords(writing)}`}
      action="Add comment"
      saving={add}
      save={(text) => add.mutateAsync({ ...writing, text })}
      takesFocus={() => !entered.has(writing) && !!entered.add(writing)}
      onClose={() => setWriting(undefined)}
    />
  );
}

export function Rewording({ comment: { id, text }, onClose }: { comment: Comment; onClose: () => void }) {
  const { view } = useReview();
  const edit = useOpMutation("comments.edit", { quiet: true });
  return (
    <CommentForm
      label="Your comment"
      name={`Comment ${id}`}
      initial={text}
      action="Save"
      saving={edit}
      save={(text) => edit.mutateAsync({ view, id, text })}
      takesFocus={() => true}
      onClose={onClose}
    />
  );
}
