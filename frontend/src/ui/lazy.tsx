// The heavy parts of the kit, which load when first shown.
import { lazy, Suspense } from "react";
import type { CodeEditorProps } from "./CodeMirror";
import type { DiffProps } from "./DiffLines";
import type { MarkdownProps } from "./MarkdownBody";

const CodeMirror = lazy(() => import("./CodeMirror"));
const DiffLines = lazy(() => import("./DiffLines"));
const MarkdownBody = lazy(() => import("./MarkdownBody"));

export const CodeEditor = (props: CodeEditorProps) => (
  <Suspense fallback={<div className={props.className} />}>
    <CodeMirror {...props} />
  </Suspense>
);

export const Diff = (props: DiffProps) => (
  <Suspense>
    <DiffLines {...props} />
  </Suspense>
);

/** HTML stays text, images become links, and links open in the system browser. */
export const Markdown = (props: MarkdownProps) => (
  <Suspense>
    <MarkdownBody {...props} />
  </Suspense>
);
