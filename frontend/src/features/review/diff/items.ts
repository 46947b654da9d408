import type { CodeViewItem, FileDiffMetadata } from "@pierre/diffs";
import { useMemo, useState } from "react";
import type { Comment, WorkFile } from "@/api";
import { isViewed, type Review } from "../context";
import { indexOf, parseDiff, rowsOf, sideOf } from "./parse";

export type Item = CodeViewItem<undefined>;

/** Where something is shown in a file: under a line, or, with line 0, above them all. */
export interface Spot {
  lineNumber: number;
  side: "additions" | "deletions";
}

/** Gives the spot for lines of a file. Lines that cannot be seen, being outside the hunks, go to the top. */
export function spotFinder(file: WorkFile, diff?: FileDiffMetadata) {
  const rows = diff?.isPartial ? rowsOf(file) : undefined;
  return ({ end_line = 0, old }: Pick<Comment, "end_line" | "old">): Spot => {
    const visible = diff && end_line > 0 && (!rows || indexOf(rows, end_line, old) >= 0);
    if (visible) return { lineNumber: end_line, side: sideOf(old) };
    return { lineNumber: 0, side: sideOf(file.status === "deleted") };
  };
}

const contentOf = (file: WorkFile) => `${file.old_object} ${file.object} ${file.hunks?.length}`;

interface Kept {
  content: string;
  diff?: FileDiffMetadata;
  /** All else that the item shows. */
  state: string;
  item: Item;
}

/**
 * Makes the library's list of files. A file that has not changed keeps its item, and with that its
 * expanded context, so the reader's place survives the agent's edits to the others.
 */
export function useItems({ files, comments, viewed, writing }: Review) {
  const [kept] = useState(() => new Map<string, Kept>());
  // A fold by hand lasts until the file's viewed mark changes.
  const [byHand, setByHand] = useState<ReadonlyMap<string, { folded: boolean; viewed: boolean }>>(new Map());

  const items = useMemo(() => {
    const notes = [...comments, ...(writing ? [writing] : [])];
    return files.map((file): Item => {
      const { path } = file;
      const [before, content, hand] = [kept.get(path), contentOf(file), byHand.get(path)];
      const diff = before?.content === content ? before.diff : parseDiff(file);
      const seen = isViewed({ viewed }, file);
      const collapsed = writing?.path !== path && (hand?.viewed === seen ? hand.folded : seen || !!file.generated);
      const own = notes.filter((note) => note.path === path);
      const spots = own.length > 0 ? own.map(spotFinder(file, diff)) : [];
      const annotations = [...new Map(spots.map((spot) => [`${spot.side} ${spot.lineNumber}`, spot])).values()];
      const state = JSON.stringify([collapsed, annotations]);
      if (before?.content === content && before.state === state) return before.item;

      const common = { id: path, collapsed, version: (before?.item.version ?? 0) + 1 };
      const item: Item = diff
        ? { ...common, type: "diff", fileDiff: diff, annotations }
        : { ...common, type: "file", file: { name: path, contents: " " }, annotations: [{ lineNumber: 0 }] };
      kept.set(path, { content, diff, state, item });
      return item;
    });
  }, [files, comments, viewed, writing, byHand, kept]);

  const fold = (file: WorkFile, folded: boolean) =>
    setByHand((others) => new Map(others).set(file.path, { folded, viewed: isViewed({ viewed }, file) }));
  return { items, fold };
}
