// The heavy parts of the kit, which load when first shown.
import { lazy } from "react";
import type { CodeEditorProps } from "./CodeMirror";
import type { DiffProps } from "./DiffLines";
import type { MarkdownProps } from "./MarkdownBody";
import { WhenLoaded } from "./WhenLoaded";

const CodeMirror = lazy(() => import("./CodeMirror"));
const DiffLines = lazy(() => import("./DiffLines"));
const MarkdownBody = lazy(() => import("./MarkdownBody"));

export const CodeEditor = (props: CodeEditorProps) => (
  <WhenLoaded fallback={<div className={props.className} />}>
    <CodeMirror {...props} />
  </WhenLoaded>
);

export const Diff = (props: DiffProps) => (
  <WhenLoaded>
    <DiffLines {...props} />
  </WhenLoaded>
);

/** HTML stays text, images become links, and links open in the system browser. */
export const Markdown = (props: MarkdownProps) => (
  <WhenLoaded>
    <MarkdownBody {...props} />
  </WhenLoaded>
);
