import { expect, test, vi } from "vitest";
import { LogWindow } from "./LogWindow";
import { appendText, MAX_ROW, plainText } from "./lines";
import { findLinks, toSpans } from "./spans";

function linesOf(...chunks) {
  const lines = [];
  let offset = 0;
  for (const chunk of chunks) {
    appendText(lines, chunk, offset);
    offset += Buffer.byteLength(chunk);
  }
  return lines;
}

test("output reads the same wherever it is cut", () => {
  const output = "é one\r\n10%\r\x1b[2K\x1b[32m50%\r100%\r\nstill green\x1b[0m\n\x1b]0;title\x07\x1b[?25lend";
  const whole = linesOf(output);
  expect(whole.map(plainText)).toEqual(["é one", "100%", "still green", "end"]);
  expect(whole.map((line) => toSpans(line, "")[0].style.color)).toEqual([
    undefined,
    "var(--ansi-2)",
    "var(--ansi-2)",
    undefined,
  ]);
  expect(whole[1].offset).toBe(8);
  for (let cut = 1; cut < output.length; cut++) expect(linesOf(output.slice(0, cut), output.slice(cut))).toEqual(whole);
});

test("an endless line becomes rows, with no character lost or split", () => {
  const text = `a${"🙂".repeat(5000)}`;
  const rows = linesOf(text).map(plainText);
  expect(rows.join("")).toBe(text);
  expect(rows.every((row) => row.length <= MAX_ROW && row.isWellFormed())).toBe(true);
});

test.each([
  ["  at run (/app/src/a.ts:12:5)", [{ file: "/app/src/a.ts", line: 12 }]],
  ["src/a.ts(3,1): error TS1005", [{ file: "src/a.ts", line: 3 }]],
  ['File "my app/a.py", line 7', [{ file: "my app/a.py", line: 7 }]],
  ["C:\\code\\a.go:9: bad", [{ file: "C:\\code\\a.go", line: 9 }]],
  ["see http://example.com:8080/a.", ["http://example.com:8080/a"]],
  ["127.0.0.1:80 at 12:30:45", []],
])("links in %s", (text, links) => {
  expect(findLinks(text).map(({ link }) => link)).toEqual(links);
});

test("a match is marked across a change of colour", () => {
  const spans = toSpans(linesOf("a \x1b[31mF\x1b[0mail (x)")[0], "fail (");
  expect(spans.filter(({ found }) => found).map(({ text }) => text)).toEqual(["F", "ail ("]);
});

function storedLog(count) {
  const text = Array.from({ length: count }, (_, index) => `line ${index}\n`).join("");
  const stored = { text, size: text.length };
  const log = new LogWindow("r", async ({ offset }) => {
    const { size } = stored;
    const from = offset >= 0 ? offset : size + offset <= 0 ? 0 : text.indexOf("\n", size + offset) + 1;
    const next = Math.min(size, from + 256 * 1024);
    return { text: text.slice(from, next), offset: from, next, size, done: false };
  });
  const numbers = () => log.state.get().lines.map((line) => Number(line.text.slice(5)));
  const gaps = () =>
    numbers()
      .slice(0, -1)
      .filter((number, index, all) => index > 0 && number !== all[index - 1] + 1);
  const until = (check) => vi.waitFor(check, { timeout: 20_000 });
  return { stored, log, numbers, gaps, until };
}

test("a missed event is read from the store, and a flood skips to the end", async () => {
  const { stored, log, numbers, gaps, until } = storedLog(300_000);
  const grow = (offset, next, text) => {
    stored.size = next;
    log.handle({ type: "output", output: { run_id: "r", offset, next, text, live: {} } });
  };
  stored.size = 7;
  log.follow(true);
  await until(() => expect(numbers()).toEqual([0]));
  grow(14, 21, "line 2\n");
  await until(() => expect(numbers()).toEqual([0, 1, 2]));
  grow(stored.text.length, stored.text.length, "");
  await until(() => expect(numbers().at(-1)).toBe(299_999));
  expect(numbers().length).toBeLessThan(20_000);
  expect(gaps()).toEqual([]);
}, 60_000);

test("the window moves through a long log in both directions, whole and bounded", async () => {
  const { stored, log, numbers, gaps } = storedLog(300_000);
  await log.show(stored.text.indexOf("line 150000\n"));
  expect(numbers()).toEqual(expect.arrayContaining([149_999, 150_000]));
  for (const move of ["loadEarlier", "loadEarlier", "loadLater", "loadLater", "loadEarlier"]) {
    const before = numbers();
    await log[move]();
    if (move === "loadEarlier") expect(numbers()[0]).toBeLessThan(before[0]);
    else expect(numbers().at(-2)).toBeGreaterThan(before.at(-2));
    expect(gaps()).toEqual([]);
    expect(numbers().length).toBeLessThan(50_000);
  }
}, 60_000);

test("a part that was not kept is marked once, from either side", async () => {
  const tail = "tail 1\ntail 2\n";
  const start = 1_000_000;
  const size = start + tail.length;
  const log = new LogWindow("r", async ({ offset }) => {
    if (offset === 0) return { text: "head\n", offset, next: 5, size };
    const note = offset < start ? `\n[… ${start - offset} bytes of output were not kept …]\n` : "";
    return { text: note + tail.slice(Math.max(0, offset - start)), offset, next: size, size };
  });
  const shown = () => log.state.get().lines.map(plainText).filter(Boolean);
  await log.show(start + 7);
  await log.loadEarlier();
  expect(shown()).toEqual([expect.stringContaining("not kept"), "tail 1", "tail 2"]);
  await log.show(0);
  await log.loadLater();
  expect(shown()).toEqual(["head", expect.stringContaining("999995 bytes"), "tail 1", "tail 2"]);
  expect(log.state.get().lines.at(-1).offset).toBe(start + 7);
});

test("following wins over a jump that is still loading", async () => {
  const { stored, log, numbers, until } = storedLog(60_000);
  log.follow(true);
  await until(() => expect(numbers().at(-1)).toBe(59_999));
  const jump = log.show(stored.text.indexOf("line 37000\n"));
  log.follow(true);
  await jump;
  await until(() => expect(numbers().at(-1)).toBe(59_999));
}, 60_000);
