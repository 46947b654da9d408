// Unsaved text. It lives outside the screen and in local storage, so that no navigation or reload loses it.
import { createStore, usePart } from "./store";

export interface Draft {
  text: string;
  /** What the card held when the typing began. */
  base: string;
}

const PREFIX = "draft.";
const nameOf = (project: string, card: string, field: string) => PREFIX + JSON.stringify([project, card, field]);

const stored = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
const drafts = createStore(
  new Map<string, Draft>(stored.map((name) => [name, JSON.parse(localStorage.getItem(name) ?? "")])),
);

function write(name: string, draft: Draft | undefined) {
  const next = new Map(drafts.get());
  if (draft) next.set(name, draft);
  else next.delete(name);
  drafts.set(next);
  localStorage.removeItem(name);
  try {
    if (draft) localStorage.setItem(name, JSON.stringify(draft));
  } catch {
    // Too large for the browser to store, it still lasts as long as the page.
  }
}

export function useDraft(project: string, card: string, field: string) {
  const name = nameOf(project, card, field);
  return {
    draft: usePart(drafts, (all) => all.get(name)),
    set: (draft?: Draft) => write(name, draft),
    /** The draft as it is now, for code that has waited. */
    latest: () => drafts.get().get(name),
  };
}

/** Text that is sent rather than saved. Sending empties the field at once, and a failure gives the text back. */
export function useMessage(project: string, card: string, field: string) {
  const { draft, set, latest } = useDraft(project, card, field);
  const setText = (text: string) => set(text ? { text, base: "" } : undefined);
  const send = async (deliver: (text: string) => Promise<unknown>) => {
    const text = latest()?.text.trim();
    if (!text) return;
    set();
    try {
      await deliver(text);
    } catch (error) {
      setText([text, latest()?.text].filter(Boolean).join("\n"));
      throw error;
    }
  };
  return { text: draft?.text ?? "", setText, send };
}
