import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { useHotkey } from "@/lib/hotkeys";

export interface TableColumn<T> {
  title: string;
  /** In pixels. Columns without one share the rest. */
  width?: number;
  /** Left out while the table is narrower than this. */
  needs?: number;
  align?: "right";
  hideTitle?: boolean;
  /** Set in small grey type. */
  quiet?: boolean;
  cell: (row: T) => ReactNode;
}

interface Props<T> {
  label: string;
  columns: TableColumn<T>[];
  rows: T[];
  rowKey: (row: T) => string;
  selected?: string;
  /** Called for a click, and for the arrows, J and K. */
  onSelect?: (row: T) => void;
  /** Called when the last rows come into view. */
  onEnd?: () => void;
  /** As the screen's main table, it takes J and K without having the focus. */
  primary?: boolean;
}

const ROW_HEIGHT = 36;
const steps: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 15, PageUp: -15 };

/** A virtualised table of one-line rows that fills its flex parent. */
export function Table<T>({ label, columns: all, rows, rowKey, selected, onSelect, onEnd, primary }: Props<T>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    scrollPaddingEnd: 32,
    overscan: 10,
  });
  const [width, setWidth] = useState(innerWidth);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(entry.contentRect.width));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  const columns = all.filter(({ needs = 0 }) => needs <= width);
  const items = virtual.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const end = first + items.length;
  const at = rows.findIndex((row) => rowKey(row) === selected);
  useEffect(() => {
    if (end >= rows.length) onEnd?.();
  }, [end, rows.length, onEnd]);

  const move = (by: number) => {
    const index = Math.max(0, Math.min(rows.length - 1, at + by));
    if (rows[index]) onSelect?.(rows[index]);
    virtual.scrollToIndex(index);
  };
  const step = (event: KeyboardEvent) => {
    const by = steps[event.key];
    if (!by || event.ctrlKey || event.metaKey || event.target !== event.currentTarget) return;
    event.preventDefault();
    move(by);
  };
  useHotkey("j", () => move(1), { enabled: !!primary, label: "Next row", group: label });
  useHotkey("k", () => move(-1), { enabled: !!primary, label: "Previous row", group: label });
  const cell = ({ align }: TableColumn<T>) =>
    clsx("truncate px-2 first:pl-4 last:pr-4", align ? "text-right tabular-nums" : "text-left");

  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-auto">
      <table
        role={onSelect && "grid"}
        aria-label={label}
        aria-rowcount={rows.length + 1}
        {...(at >= first && at < end && { "aria-activedescendant": `${id}-${at}` })}
        tabIndex={0}
        onKeyDown={onSelect && step}
        className={clsx("group/table w-full table-fixed border-separate border-spacing-0", at >= 0 && "outline-none")}
      >
        <thead className="sticky top-0 z-10 bg-surface">
          <tr aria-rowindex={1}>
            {columns.map((column) => (
              <th
                key={column.title}
                style={{ width: column.width }}
                className={clsx(cell(column), "h-8 border-b font-medium text-faint text-sm")}
              >
                <span className={clsx(column.hideTitle && "sr-only")}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody
          className="before:block before:h-(--above) after:block after:h-(--below)"
          style={{ "--above": `${first * ROW_HEIGHT}px`, "--below": `${(rows.length - end) * ROW_HEIGHT}px` } as object}
        >
          {rows.slice(first, end).map((row, offset) => (
            <tr
              key={rowKey(row)}
              id={`${id}-${first + offset}`}
              aria-rowindex={first + offset + 2}
              aria-selected={onSelect && first + offset === at}
              onClick={() => onSelect?.(row)}
              className="group/row -outline-offset-1 outline-accent-fg hover:bg-sunken aria-selected:bg-accent-soft group-focus-visible/table:aria-selected:outline dark:not-aria-selected:hover:bg-raised"
            >
              {columns.map((column) => (
                <td
                  key={column.title}
                  className={clsx(
                    cell(column),
                    "h-9 border-line/60 border-b py-0",
                    column.quiet && "text-muted text-sm",
                  )}
                >
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
