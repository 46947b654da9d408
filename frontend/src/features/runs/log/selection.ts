// Selecting in a log of which only the rows in view are drawn. The browser knows a selection only by its two ends, so
// the rows at those ends are kept in the page, and the text between them is taken from the log itself.
import { type RefObject, useEffect, useEffectEvent, useState } from "react";
import { type Line, plainText } from "./lines";
import type { Point, Stretch } from "./text";

/** The selection's range, if the selection was begun in the log. */
function rangeIn(log: Element | null): Range | undefined {
  const selection = getSelection();
  return selection?.rangeCount && log?.contains(selection.anchorNode) ? selection.getRangeAt(0) : undefined;
}

/** Where a range starts or ends in a row. An end that lies outside the row takes in all of it. */
function pointIn(row: HTMLElement | undefined, range: Range, side: keyof Stretch, known: Line[]): Point | undefined {
  const offset = Number(row?.dataset.offset);
  const line = known.find((candidate) => candidate.offset === offset);
  if (!row || !line) return undefined;
  const node = range[`${side}Container`];
  if (!row.contains(node)) return { line, column: side === "start" ? 0 : plainText(line).length };
  const before = new Range();
  before.setStart(row, 0);
  before.setEnd(node, range[`${side}Offset`]);
  return { line, column: before.toString().length };
}

function stretchIn(log: Element | null, known: Line[]): Stretch | undefined {
  const range = rangeIn(log);
  if (!log || !range) return undefined;
  const rows = [...log.querySelectorAll<HTMLElement>("[data-offset]")].filter((row) => range.intersectsNode(row));
  const start = pointIn(rows[0], range, "start", known);
  const end = pointIn(rows.at(-1), range, "end", known);
  return start && end && { start, end };
}

/**
 * Gives the lines at the ends of the selection, which must stay drawn wherever the log scrolls. onCopy takes the place
 * of the browser's copying; its stretch is undefined when the log as a whole is selected.
 */
export function useLogSelection(
  log: RefObject<HTMLElement | null>,
  loaded: Line[],
  onCopy: (clipboard: DataTransfer, stretch?: Stretch) => void,
): Line[] {
  const [first, setFirst] = useState<Line>();
  const [last, setLast] = useState<Line>();
  const ends = [first, last?.offset === first?.offset ? undefined : last].filter((line) => line !== undefined);
  const selected = () => stretchIn(log.current, [...loaded, ...ends]);
  const follow = useEffectEvent(() => {
    const stretch = rangeIn(log.current) && selected();
    setFirst(stretch?.start.line);
    setLast(stretch?.end.line);
  });
  const copy = useEffectEvent((event: ClipboardEvent) => {
    const range = rangeIn(log.current);
    const whole = range?.startContainer === log.current && range?.endContainer === log.current;
    const stretch = whole ? undefined : selected();
    if (!range || range.collapsed || !event.clipboardData || !(whole || stretch)) return;
    event.preventDefault();
    onCopy(event.clipboardData, stretch);
  });
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener("selectionchange", () => follow(), listening);
    document.addEventListener("copy", (event) => copy(event), listening);
    return () => listening.abort();
  }, []);
  return ends;
}
