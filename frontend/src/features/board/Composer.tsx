import type { KeyboardEvent } from "react";
import { useMessage } from "@/lib/drafts";
import { createStore } from "@/lib/store";
import { Button, toast, toastError } from "@/ui";
import { useFacts } from "./context";
import { openCard, pointAt } from "./cursor";
import { createCard } from "./writes";

/** The column in which a new card is being typed. */
export const composing = createStore<string | undefined>(undefined);

const focusOnMount = (field: HTMLTextAreaElement | null) => {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
};

/** Takes one title after another, until Escape. */
export function Composer({ column, filtering }: { column: string; filtering: boolean }) {
  const { project } = useFacts();
  const { text, setText, send } = useMessage(project, "", "new");
  const close = () => composing.set(undefined);
  const add = (open: boolean) =>
    send(async (typed) => {
      const [title = "", ...rest] = typed.split("\n");
      const { key } = await createCard(project, { title, column, body: rest.join("\n").trim() });
      if (open) {
        close();
        return openCard(key, "description");
      }
      pointAt(key);
      if (filtering)
        toast("Card added. The filter may hide it.", { action: { label: "Open", run: () => openCard(key) } });
    }).catch(toastError);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing || event.shiftKey || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") close();
    else void add(event.ctrlKey || event.metaKey);
  };
  return (
    <div className="mx-2 mt-0.5 mb-2 shrink-0 rounded-lg border border-accent-fg bg-raised shadow-card">
      <textarea
        ref={focusOnMount}
        rows={2}
        aria-label="New card title"
        placeholder="What needs doing?"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
        onBlur={({ relatedTarget, target }) =>
          !text && relatedTarget && !target.parentElement?.contains(relatedTarget) && close()
        }
        className="block w-full resize-none px-2.5 pt-2 font-medium outline-none placeholder:font-normal"
      />
      <div className="flex justify-end gap-1 p-1.5">
        <Button size="sm" variant="ghost" keys="escape" onClick={close}>
          Close
        </Button>
        <Button size="sm" variant="primary" keys="enter" onClick={() => add(false)}>
          Add card
        </Button>
      </div>
    </div>
  );
}
