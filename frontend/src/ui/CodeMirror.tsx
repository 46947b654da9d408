import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { markdownKeymap, markdownLanguage } from "@codemirror/lang-markdown";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder as placeholderText } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import clsx from "clsx";
import { useEffect, useRef } from "react";

export interface CodeEditorProps {
  label: string;
  language: "json" | "markdown";
  value: string;
  /** Without it the text is read-only. Line ends arrive as \n. */
  onChange?: (value: string) => void;
  /** Called for Ctrl/Cmd-S and Ctrl/Cmd-Enter. */
  onSave?: () => void;
  problems?: { line?: number; message: string; warning?: boolean }[];
  placeholder?: string;
  autoFocus?: boolean;
  /** Give it a height here. */
  className?: string;
}

const theme = EditorView.theme({
  "&": { flex: "1", minWidth: "0", fontSize: "12px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: '"JetBrains Mono", monospace', lineHeight: "20px", fontVariantLigatures: "none" },
  ".cm-content": { padding: "8px 4px", caretColor: "var(--fg)" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--faint)", paddingLeft: "4px" },
  ".cm-placeholder": { color: "var(--faint)" },
  ".cm-tooltip": { background: "var(--raised)", border: "1px solid var(--line-strong)" },
});

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.link, tags.url], color: "var(--accent-fg)" },
  { tag: [tags.string, tags.monospace], color: "var(--ok)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--ansi-5)" },
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: [tags.processingInstruction, tags.comment], color: "var(--faint)" },
]);

const fromOutside = Annotation.define<boolean>();

export default function CodeMirror(props: CodeEditorProps) {
  const { label, language, value, problems, placeholder = "", className } = props;
  const readOnly = !props.onChange;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  useEffect(() => {
    latest.current = props;
  });

  useEffect(() => {
    const save = () => {
      latest.current.onSave?.();
      return !!latest.current.onSave;
    };
    const editor = new EditorView({
      parent: host.current ?? undefined,
      doc: latest.current.value,
      extensions: [
        keymap.of([
          { key: "Mod-s", run: save },
          { key: "Mod-Enter", run: save },
        ]),
        language === "json" ? [json(), lineNumbers()] : [markdownLanguage, keymap.of(markdownKeymap)],
        keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
        [history(), theme, syntaxHighlighting(colours), EditorView.lineWrapping, placeholderText(placeholder)],
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const typed = docChanged && !transactions.some((change) => change.annotation(fromOutside));
          if (typed) latest.current.onChange?.(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    if (latest.current.autoFocus) editor.focus();
    return () => editor.destroy();
  }, [label, language, placeholder, readOnly]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state || state.doc.eq(state.toText(value))) return;
    const changes = { from: 0, to: state.doc.length, insert: value };
    view.current?.dispatch({ changes, annotations: fromOutside.of(true) });
  }, [value]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state) return;
    const marks = (problems ?? []).map(({ line, message, warning }) => {
      const { from, to } = state.doc.line(Math.min(line || 1, state.doc.lines));
      return { from, to, message, severity: warning ? ("warning" as const) : ("error" as const) };
    });
    view.current?.dispatch(setDiagnostics(state, marks));
  }, [problems]);

  return (
    <div
      ref={host}
      className={clsx(
        "flex overflow-hidden rounded-md border border-line-strong bg-surface focus-within:border-accent-fg",
        className,
      )}
    />
  );
}
