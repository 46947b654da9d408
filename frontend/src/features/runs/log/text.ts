// A log as plain text, for the clipboard and for a file.
import type { LogPage } from "@/api";
import { appendPage } from "./LogWindow";
import { type Line, plainText } from "./lines";

/** A place in a log: a row, and a number of characters into its plain text. */
export interface Point {
  line: Line;
  column: number;
}

export interface Stretch {
  start: Point;
  end: Point;
}

export type ReadPage = (offset: number) => Promise<LogPage>;

/** The text of rows that follow one another, cut to a stretch if one is given. */
export function textOf(rows: Line[], stretch?: Stretch): string {
  let text = "";
  for (const row of rows) {
    const from = row.offset === stretch?.start.line.offset ? stretch.start.column : 0;
    if (stretch && row.offset >= stretch.end.line.offset) {
      return row.offset === stretch.end.line.offset ? text + plainText(row).slice(from, stretch.end.column) : text;
    }
    text += plainText(row).slice(from) + (row.continues ? "" : "\n");
  }
  return text;
}

/** Reads a stretch of the stored log, or all that it holds when the reading starts. */
export async function readText(read: ReadPage, stretch?: Stretch): Promise<string> {
  const parts: string[] = [];
  const rows: Line[] = [];
  let offset = stretch?.start.line.offset ?? 0;
  let size: number | undefined;
  for (;;) {
    const page = await read(offset);
    size ??= page.size;
    await appendPage(rows, page, { slice: Number.POSITIVE_INFINITY });
    const passedEnd = !!stretch && (rows.at(-1)?.offset ?? 0) > stretch.end.line.offset;
    if (passedEnd || page.next >= size || page.next <= offset) break;
    // The last row may go on in the next page.
    parts.push(textOf(rows.splice(0, rows.length - 1), stretch));
    offset = page.next;
  }
  // The last row has no line end yet.
  const open = rows.splice(-1).map((row) => ({ ...row, continues: true }));
  return parts.join("") + textOf([...rows, ...open], stretch);
}
