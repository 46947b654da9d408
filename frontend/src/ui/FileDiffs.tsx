import { relativeTo } from "@/lib/format";
import { Diff } from "./lazy";
import { VisibleText } from "./VisibleText";

/** Unified diffs, each under its file's path. A path inside dir is shown from there, and any other in full. */
export function FileDiffs({ edits, dir }: { edits: { path: string; patch: string }[]; dir: string }) {
  return edits.map(({ path, patch }, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a file may be edited twice in the same way
    <figure key={index}>
      <figcaption className="wrap-anywhere mb-1 font-mono text-muted text-xs">
        <VisibleText text={relativeTo(dir, path)} />
      </figcaption>
      <Diff patch={patch} />
    </figure>
  ));
}
