import type { AppEvent, LogInput, LogPage } from "@/api";
import { createStore } from "@/lib/store";
import { pause } from "@/lib/time";
import { appendText, byteLength, type Line } from "./lines";

const TAIL_BYTES = 48 * 1024;
/** In a flood each read is replaced at once, so it takes only what fills the view. */
const FLOOD_BYTES = 16 * 1024;
const EARLIER_BYTES = 64 * 1024;
const MAX_LINES = 20_000;
const MAX_BYTES = 4 * 1024 * 1024;
const REDRAW_MS = 25;
const CATCH_UP_MS = 150;
const SLICE = 8 * 1024;

/** How a page begins that skips a part which was not kept. */
const gapNote = /^\n\[… \d+ bytes .*\]\n/;
const NOT_KEPT = "[… the output before this was not kept, apart from its start …]";

export interface LogState {
  lines: Line[];
  loaded: boolean;
  /** There is stored output before, or after, these lines. */
  earlier: boolean;
  later: boolean;
  error?: Error;
}

/** A bounded stretch of a run's log, which follows its end or moves to any place in it. */
export class LogWindow {
  readonly state = createStore<LogState>({ lines: [], loaded: false, earlier: false, later: false });
  private following = true;
  private lines: Line[] = [];
  private next = -1;
  private size = 0;
  private work = Promise.resolve();
  private working = 0;
  private catchingUp = false;
  private redraw?: ReturnType<typeof setTimeout>;
  private publishedAt = Number.NEGATIVE_INFINITY;
  private readonly read: (offset: number) => Promise<LogPage>;
  private readonly runId: string;

  constructor(runId: string, read: (input: LogInput) => Promise<LogPage>) {
    this.runId = runId;
    this.read = async (offset) => {
      const page = await read({ run_id: runId, offset });
      this.size = Math.max(this.size, page.size);
      return page;
    };
  }

  handle({ type, output, run }: AppEvent) {
    if (output?.run_id === this.runId) {
      this.size = Math.max(this.size, output.next);
      const fits = output.offset === this.next && !this.working && (this.following || !this.full());
      if (fits) {
        appendText(this.lines, output.text, output.offset);
        this.next = output.next;
        if (this.following) this.dropOldest();
      } else if (output.next > this.next) this.catchUp();
      if (fits || !this.state.get().later) this.publishSoon();
    } else if (type === "reload" || run?.run_id === this.runId) this.catchUp();
  }

  follow(following: boolean) {
    this.following = following;
    if (following && (this.next < this.size || this.next < 0 || this.working)) this.catchUp();
  }

  /** Makes sure that the line at an offset is loaded, with some lines before it. */
  show(offset: number) {
    this.following = false;
    return this.queue(async () => {
      if (offset >= (this.lines[0]?.offset ?? Number.POSITIVE_INFINITY) && offset < this.next) return;
      await this.replace(await this.read(offset));
      await this.prepend();
    });
  }

  loadEarlier() {
    return this.working ? this.work : this.queue(() => this.prepend());
  }

  loadLater() {
    if (this.working) return this.work;
    return this.queue(async () => {
      const page = await this.read(this.next);
      this.dropOldest();
      await this.append(page);
    });
  }

  private catchUp() {
    if (this.catchingUp) return;
    this.catchingUp = true;
    void this.queue(async () => {
      if (this.next >= 0) await pause(CATCH_UP_MS);
      this.catchingUp = false;
      if (!this.following && (this.next < 0 || this.full() || this.size - this.next > TAIL_BYTES)) return;
      const before = this.next;
      if (this.next < 0) await this.replace(await this.read(-TAIL_BYTES));
      else if (this.size - this.next > TAIL_BYTES) await this.replace(await this.read(-FLOOD_BYTES));
      else await this.append(await this.read(this.next));
      if (this.following) this.dropOldest();
      if (before < this.next && this.next < this.size) this.catchUp();
    });
  }

  private async replace(page: LogPage) {
    const lines: Line[] = [];
    await appendPage(lines, page);
    this.lines = lines;
    this.next = page.next;
  }

  private async append(page: LogPage) {
    await appendPage(this.lines, page);
    this.next = page.next;
  }

  private async prepend() {
    const start = this.lines[0]?.offset ?? 0;
    if (!this.hasEarlier()) return;
    const page = await this.read(Math.max(0, start - EARLIER_BYTES));
    const lines: Line[] = [];
    await appendPage(lines, page, { until: start });
    const before = lines.filter((line) => line.offset < start);
    // The first is cut short, unless it opens the log.
    if (page.offset > 0 && before.length > 1) before.shift();
    // The page's own note counts only the part of the gap that it skipped.
    if (gapNote.test(page.text)) before[0] = { offset: page.offset, text: NOT_KEPT, style: "" };
    this.lines = [...before, ...this.lines];
    const [dropped] = this.lines.splice(before.length + MAX_LINES);
    if (!dropped) return;
    this.lines.push({ offset: dropped.offset, style: dropped.style, text: "" });
    this.next = dropped.offset;
  }

  private hasEarlier() {
    const [first] = this.lines;
    return !!first && first.offset > 0 && first.text !== NOT_KEPT;
  }

  private full() {
    return this.lines.length >= MAX_LINES || this.next - (this.lines[0]?.offset ?? 0) >= MAX_BYTES;
  }

  private dropOldest() {
    const from = Math.min(this.next - MAX_BYTES, this.lines.at(-200)?.offset ?? 0);
    const recent = this.lines.findIndex((line) => line.offset >= from);
    this.lines.splice(0, Math.max(recent, this.lines.length - MAX_LINES));
  }

  /** Runs one change at a time. */
  private queue(job: () => Promise<void>) {
    this.working++;
    this.work = this.work.then(async () => {
      const error = await job().catch((thrown: Error) => thrown);
      this.working--;
      this.publish(error ?? undefined);
    });
    return this.work;
  }

  /** The first line after a quiet spell shows at once; only those behind it gather. */
  private publishSoon() {
    const wait = this.publishedAt + REDRAW_MS - performance.now();
    if (wait <= 0) this.publish();
    else this.redraw ??= setTimeout(() => this.publish(), wait);
  }

  private publish(error?: Error) {
    this.publishedAt = performance.now();
    clearTimeout(this.redraw);
    this.redraw = undefined;
    this.state.set({
      lines: this.lines.slice(0, this.lines.at(-1)?.text === "" ? -1 : undefined),
      loaded: this.next >= 0,
      earlier: this.hasEarlier(),
      later: this.next < this.size,
      error,
    });
  }
}

/** Appends a page, as far as an offset, in slices that let the screen draw in between. */
export async function appendPage(
  lines: Line[],
  { text, offset, next }: LogPage,
  { until = Number.POSITIVE_INFINITY, slice = SLICE } = {},
) {
  const note = gapNote.exec(text)?.[0] ?? "";
  let at = note ? next - byteLength(text.slice(note.length)) : offset;
  appendText(lines, note, offset);
  if (note) lines.splice(-1, 1, { offset: Math.max(at, (lines.at(-2)?.offset ?? 0) + 1), text: "", style: "" });
  for (let from = note.length; from < text.length && at < until; ) {
    if (from > note.length) await pause(0);
    const to = text.indexOf("\n", from + slice) + 1 || text.length;
    const part = text.slice(from, to);
    appendText(lines, part, at);
    at += byteLength(part);
    from = to;
  }
}
