import { expect, test } from "vitest";
import type { WorkFile } from "@/api";
import { inTreeOrder, treeRows } from "../files/tree";
import { linesOf, parseDiff, rowsOf } from "./parse";

const fileAt = (path: string, hunks?: string): WorkFile => ({ path, hunks, status: "modified", added: 0, removed: 0 });
const file = fileAt(
  'a "b".sql',
  "@@ -3,3 +3,4 @@ f\n a\n--- b\n+++ c\n+d\n e\n@@ -20 +21 @@\n-x\n\\ No newline at end of file\n+y\n",
);

test("rows count each side's lines, even those that look like a patch's header", () => {
  const rows = rowsOf(file).map(({ hunk, old, line }) => `${hunk}:${old ? "-" : ""}${line}`);
  expect(rows).toEqual(["1:3", "1:-4", "1:4", "1:5", "1:6", "2:-20", "2:21"]);
  expect(parseDiff(file)).toMatchObject({ name: file.path, additionLines: ["a\n", "++ c\n", "d\n", "e\n", "y\n"] });
});

test("a selection becomes lines of one side", () => {
  expect(linesOf(file, { start: 6, end: 4, side: "additions" })).toMatchObject({ line: 4, end_line: 6, old: false });
  expect(linesOf(file, { start: 4, end: 4, side: "deletions" })).toMatchObject({ line: 4, end_line: 4, old: true });
  const across = linesOf(file, { start: 4, side: "deletions", end: 5, endSide: "additions" });
  expect(across).toMatchObject({ line: 4, end_line: 5, old: false });
});

test("the tree lists folders first, and joins those that hold only a folder", () => {
  const files = inTreeOrder(["z.go", "src/a/b/two.ts", "src/a/one.ts", "src", "A.md"].map((path) => fileAt(path)));
  const names = (closed: string[]) => treeRows(files, new Set(closed)).map(({ depth, name }) => `${depth} ${name}`);
  expect(names([])).toEqual(["0 src/a", "1 b", "2 two.ts", "1 one.ts", "0 A.md", "0 src", "0 z.go"]);
  expect(names(["src/a/"])).toEqual(["0 src/a", "0 A.md", "0 src", "0 z.go"]);
});
