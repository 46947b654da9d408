import { expect, test } from "vitest";
import { changeDraft, drafts, removed, rowsOf, stage, switched } from "./draft";
import { targetOf } from "./labels";

const spec = { transport: "stdio", command: "node" };
const saved = [
  { name: "files", spec, enabled: true },
  { name: "sleepy", spec: { ...spec, disabled: true }, enabled: false },
];
const row = (edits, key) => rowsOf(saved, edits).find((other) => other.key === key);

test("switching a server back leaves nothing to save", () => {
  const off = switched([], row([], "files"), false);
  expect(off).toEqual([{ kind: "disable", name: "files" }]);
  expect(row(off, "files").enabled).toBe(false);
  expect(switched(off, row(off, "files"), true)).toEqual([]);
  expect(switched([], row([], "sleepy"), true)).toEqual([{ kind: "enable", name: "sleepy" }]);
});

test("switching an edited server off keeps the edit", () => {
  const edits = [{ kind: "put", name: "disk", replace: "files", spec: { ...spec, args: ["a"] } }];
  expect(switched(edits, row(edits, "files"), false)).toEqual([
    { kind: "put", name: "disk", replace: "files", spec: { ...spec, args: ["a"], disabled: true } },
  ]);
});

test("a rename stays one row, and removing it removes the saved name", () => {
  const edits = [{ kind: "put", name: "disk", replace: "files", spec }];
  expect(rowsOf(saved, edits).map(({ name }) => name)).toEqual(["disk", "sleepy"]);
  expect(removed(edits, row(edits, "files"))).toEqual([{ kind: "remove", name: "files" }]);
});

test("removing a server that was never saved only drops its edit", () => {
  const edits = stage([{ kind: "disable", name: "files" }], { kind: "put", name: "new", spec });
  expect(removed(edits, row(edits, "new"))).toEqual([{ kind: "disable", name: "files" }]);
});

test("an edit of a server that has gone shows no row", () => {
  expect(rowsOf(saved, [{ kind: "remove", name: "gone" }])).toHaveLength(2);
});

test("each project has its own draft", () => {
  changeDraft("/a", (edits) => stage(edits, { kind: "disable", name: "files" }));
  changeDraft("/b", (edits) => stage(edits, { kind: "remove", name: "files" }));
  expect(drafts.get().get("/a")).toEqual([{ kind: "disable", name: "files" }]);
});

test("a command line shows where each argument ends", () => {
  expect(targetOf({ ...spec, args: ["-y", "My Files", "", "it's", "C:\\x"] })).toBe(
    `node -y 'My Files' '' 'it'\\''s' C:\\x`,
  );
});
