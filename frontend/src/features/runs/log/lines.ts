// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal output is made of them

/** A row of a log. */
export interface Line {
  /** Where it starts in the stored log, in bytes. */
  offset: number;
  /** With its colour codes. */
  text: string;
  /** The colour codes that were in force when it began. */
  style: string;
  /** Set when the next row is more of the same line. */
  continues?: boolean;
}

/** A longer line continues in the next row, so that one endless line cannot stall the page. */
export const MAX_ROW = 2000;

const colourCode = /\x1b\[[\d;:]*m/g;

/** The size that text had in the log, where a replaced character stands for one invalid byte. */
export function byteLength(text: string): number {
  let bytes = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x80 && code !== 0xfffd) bytes += code < 0x800 || (code >= 0xd800 && code <= 0xdfff) ? 1 : 2;
  }
  return bytes;
}

function styleAfter(style: string, text: string): string {
  if (!text.includes("\x1b")) return style;
  const codes = (style + text).match(colourCode) ?? [];
  const reset = codes.findLastIndex((code) => code === "\x1b[0m" || code === "\x1b[m");
  return codes.slice(Math.max(reset + 1, codes.length - 8)).join("");
}

/** Drops what a carriage return has written over, as a progress bar means it. */
function overwrite(line: Line): Line {
  if (!/[\r\x1b]/.test(line.text)) return line;
  const drafts = line.text.replace(/\x1b\[[01]?G/g, "\r").split("\r");
  const last = drafts.findLastIndex((draft) => draft.replace(/\x1b(\[[\d;?]*[a-zA-Z]?)?/g, "") !== "");
  if (last <= 0) return line;
  const style = styleAfter(line.style, drafts.slice(0, last).join(""));
  return { offset: line.offset, style, text: drafts.slice(last).join("\r") };
}

/** Adds text that starts at a byte offset. The last of lines is always the one still being written. */
export function appendText(lines: Line[], text: string, offset: number) {
  let open = lines.pop() ?? { offset, text: "", style: "" };
  let at = offset;
  const close = (done: string, next: number, rest: string) => {
    lines.push(rest ? { ...open, text: done, continues: true } : { ...open, text: done });
    open = { offset: Math.max(next, open.offset + 1), text: rest, style: styleAfter(open.style, done) };
  };
  const pieces = text.split("\n");
  for (const [index, piece] of pieces.entries()) {
    open = overwrite({ ...open, text: open.text + piece });
    at += byteLength(piece);
    while (open.text.length > MAX_ROW) {
      const row = open.text.slice(0, MAX_ROW).replace(/(\x1b(\[[\d;]{0,30})?|[\ud800-\udbff])$/, "");
      close(row, open.offset + byteLength(row), open.text.slice(row.length));
    }
    if (index < pieces.length - 1) close(open.text, ++at, "");
  }
  lines.push(open);
}

/** Leaves only text and colour codes. */
export function printable(text: string): string {
  return text
    .replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)?|\x1b[()].|\x1b(?!\[[\d;:]*m)(\[[0-?]*[ -/]*[@-~]?|.)?/g, "")
    .replace(/[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f]/g, "");
}

export const plainText = (line: Line) => printable(line.text).replace(colourCode, "");
