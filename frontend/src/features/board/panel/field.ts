import { useState } from "react";
import type { CardDetail } from "@/api";
import { useDraft } from "@/lib/drafts";
import { toast, toastError } from "@/ui";
import { useFacts } from "../context";
import { editCard } from "../writes";

const readers = {
  title: (detail: CardDetail) => detail.card.title,
  body: (detail: CardDetail) => detail.description ?? detail.body,
};

/** A card's title or body with its draft. A save goes through only over the text that the draft began from. */
export function useField(card: string, field: keyof typeof readers, onDisk: string) {
  const { project } = useFacts();
  const { draft, set, latest } = useDraft(project, card, field);
  const [saving, setSaving] = useState(false);
  const changed = !!draft && draft.text !== draft.base;
  const replace = (base: string, text: string) =>
    editCard(project, card, (now) => ([base, text].includes(readers[field](now)) ? { [field]: text } : undefined));

  const saveOver = async (base: string) => {
    const sent = latest();
    if (!sent || saving) return false;
    setSaving(true);
    const saved = await replace(base, sent.text).catch(toastError);
    // What was typed during the save stays a draft.
    const since = latest();
    if (saved) set(since && since.text !== sent.text ? { text: since.text, base: sent.text } : undefined);
    setSaving(false);
    return !!saved;
  };
  const discard = () => {
    const dropped = latest();
    set();
    if (changed) toast("Your changes were discarded", { undo: () => set(dropped) });
  };

  return {
    editing: !!draft,
    text: changed ? draft.text : onDisk,
    base: draft?.base ?? onDisk,
    changed,
    saving,
    conflict: changed && !saving && onDisk !== draft.base && onDisk !== draft.text,
    type: (text: string) => set({ text, base: changed ? draft.base : onDisk }),
    /** Goes on from a text that has taken in the outside change. */
    rebase: (text: string) => set({ text, base: onDisk }),
    save: async () => (changed ? saveOver(draft.base) : set()),
    /** Saves over the outside change, which Undo brings back beside the draft. */
    async overwrite() {
      const mine = latest();
      if (!mine || !(await saveOver(onDisk))) return;
      const undo = async () => {
        const undone = await editCard(project, card, (now) =>
          readers[field](now).trim() === mine.text.trim() ? { [field]: onDisk } : undefined,
        );
        if (!undone) throw new Error("The card has changed again, so nothing was undone.");
        set(mine);
      };
      toast("Saved over the outside change", { undo });
    },
    discard,
    drop: () => set(),
    replace,
  };
}
