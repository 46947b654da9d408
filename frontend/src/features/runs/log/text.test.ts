import { expect, test } from "vitest";
import { appendText, MAX_ROW } from "./lines";
import { readText, textOf } from "./text";

const long = "x".repeat(MAX_ROW * 2 + 5);
const printed = `\x1b[32mfirst\x1b[0m line\r\n10%\r100%\n${long}\n\nlast line`;
const plain = `first line\n100%\n${long}\n\nlast line`;

const pagesOf = (text, length) => async (offset) => {
  const next = Math.min(text.length, offset + length);
  return { text: text.slice(offset, next), offset, next, size: text.length, done: false };
};

test.each([3, 7, 1000, 100_000])("a log reads as its plain text, in pages of %i", async (length) => {
  expect(await readText(pagesOf(printed, length))).toBe(plain);
  expect(await readText(pagesOf(`${printed}\n`, length))).toBe(`${plain}\n`);
  expect(await readText(pagesOf("", length))).toBe("");
});

test("a stretch is the same text from loaded rows and from the stored log", async () => {
  const rows = [];
  appendText(rows, printed, 0);
  const point = (row, column) => ({ line: rows[row], column });
  for (const [stretch, text] of [
    [{ start: point(0, 6), end: point(6, 4) }, plain.slice(6, -5)],
    [{ start: point(0, 1), end: point(0, 3) }, "ir"],
    [{ start: point(1, 0), end: point(2, 0) }, "100%\n"],
    [{ start: point(2, MAX_ROW - 1), end: point(3, 1) }, "xx"],
  ]) {
    expect(textOf(rows.slice(rows.indexOf(stretch.start.line)), stretch)).toBe(text);
    for (const length of [7, 100_000]) expect(await readText(pagesOf(printed, length), stretch)).toBe(text);
  }
});

test("reading ends although the log keeps growing", async () => {
  const read = async (offset) => ({ text: "more\n", offset, next: offset + 5, size: offset + 10, done: false });
  expect(await readText(read)).toBe("more\nmore\n");
});
