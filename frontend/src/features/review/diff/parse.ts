import { type FileDiffMetadata, processFile, type SelectedLineRange } from "@pierre/diffs";
import type { WorkFile } from "@/api";
import type { Lines } from "../context";

/** Reads a file's hunks for the diff library. A file that has none gives nothing. */
export function parseDiff(file: WorkFile): FileDiffMetadata | undefined {
  if (!file.hunks) return undefined;
  // The real names are set afterwards, since a patch's header would need them quoted.
  const diff = processFile(`diff --git a/f b/f\n--- a/f\n+++ b/f\n${file.hunks}`, { isGitDiff: true });
  const type = file.status === "added" ? "new" : file.status === "deleted" ? "deleted" : "change";
  return diff && { ...diff, name: file.path, type, prevObjectId: file.old_object, newObjectId: file.object };
}

/** One line of a file's hunks. A removed line is old, and counts in the earlier file. Hunks count from 1. */
export interface Row {
  line: number;
  old: boolean;
  /** For an unchanged line, its number in the earlier file. */
  oldLine?: number;
  hunk: number;
  /** The line, after its sign: a plus, a minus or a space. */
  text: string;
}

export function rowsOf({ hunks = "" }: WorkFile): Row[] {
  const rows: Row[] = [];
  let [oldLine, line, hunk] = [0, 0, 0];
  for (const text of hunks.split("\n")) {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (header) [oldLine, line, hunk] = [Number(header[1]), Number(header[2]), hunk + 1];
    else if (text[0] === "-") rows.push({ line: oldLine++, old: true, hunk, text });
    else if (text[0] === "+") rows.push({ line: line++, old: false, hunk, text });
    else if (text[0] === " ") rows.push({ line: line++, old: false, oldLine: oldLine++, hunk, text });
  }
  return rows;
}

export const sideOf = (old?: boolean) => (old ? "deletions" : "additions");

/** The index of a line among the rows, or -1 if it lies outside the hunks. */
export const indexOf = (rows: Row[], line: number, old = false) =>
  rows.findIndex((row) => (row.old === old && row.line === line) || (old && row.oldLine === line));

/** The indexes of the rows at which a selection was begun, and to which it was taken. */
export const endsOf = (rows: Row[], { start, side, end, endSide = side }: SelectedLineRange) =>
  [indexOf(rows, start, side === "deletions"), indexOf(rows, end, endSide === "deletions")] as const;

/** A comment is on one side of a file. A selection that crosses from one side to the other keeps its new lines. */
export function linesOf(file: WorkFile, range: SelectedLineRange): Lines {
  const { start, side, end, endSide = side } = range;
  const span = (first: number, last: number, old: boolean) => ({
    path: file.path,
    line: Math.min(first, last),
    end_line: Math.max(first, last),
    old,
  });
  if (side === endSide) return span(start, end, side === "deletions");
  const rows = rowsOf(file);
  const ends = endsOf(rows, range);
  const kept = ends.includes(-1) ? [] : rows.slice(Math.min(...ends), Math.max(...ends) + 1).filter(({ old }) => !old);
  const newEnd = side === "deletions" ? end : start;
  return span(kept[0]?.line ?? newEnd, kept.at(-1)?.line ?? newEnd, false);
}
