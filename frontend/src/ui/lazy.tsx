// The heavy parts of the kit, which load when first shown.
import { useEffect } from "react";
import { createStore, useStore } from "@/lib/store";
import type { CodeEditorProps } from "./CodeMirror";
import type { DiffProps } from "./DiffLines";
import type { MarkdownProps } from "./MarkdownBody";
import { toastError } from "./Toast";

function onDemand<T>(fetch: () => Promise<{ default: T }>) {
  const loaded = createStore<T | undefined>(undefined);
  return { loaded, load: () => fetch().then((module) => loaded.set(module.default), toastError) };
}

/** Unlike a lazy component, a part is there in the first frame once its code is, so its stand-in never flashes. */
function useLoaded<T>({ loaded, load }: ReturnType<typeof onDemand<T>>) {
  useEffect(() => {
    if (!loaded.get()) void load();
  }, [loaded, load]);
  return useStore(loaded);
}

const editor = onDemand(() => import("./CodeMirror"));
const diff = onDemand(() => import("./DiffLines"));
const markdown = onDemand(() => import("./MarkdownBody"));

/** Fetches what shows and edits Markdown, ahead of need. */
export const preloadMarkdown = () => markdown.load().then(editor.load);

export function CodeEditor(props: CodeEditorProps) {
  const Loaded = useLoaded(editor);
  return Loaded ? <Loaded {...props} /> : <div className={props.className} />;
}

export function Diff(props: DiffProps) {
  const Loaded = useLoaded(diff);
  return Loaded && <Loaded {...props} />;
}

/** HTML stays text, images become links, and links open in the system browser. */
export function Markdown(props: MarkdownProps) {
  const Loaded = useLoaded(markdown);
  return Loaded ? <Loaded {...props} /> : <div className="prose whitespace-pre-wrap">{props.text.trim()}</div>;
}
