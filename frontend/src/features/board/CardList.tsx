import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useLayoutEffect, useRef, useState } from "react";
import { isEditable } from "@/lib/busy";
import { isDialogOpen } from "@/lib/hotkeys";
import { usePart } from "@/lib/store";
import { CardTile } from "./CardTile";
import { cursor, wanted } from "./cursor";
import { dragged } from "./drag";
import type { Lane } from "./lanes";

const GAP = 6;
const PADDING = 4;
/** About what the bars and the column's heading take. */
const FRAME_HEIGHT = 150;

/** A column's cards. Only those near the view exist, and always the cursor's, so that scrolling never drops the focus. */
export function CardList({ lane: { cards, column }, open }: { lane: Lane; open?: string }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(false);
  const rowOf = (key?: string) => {
    const row = key === undefined ? -1 : cards.findIndex((card) => card.key === key);
    return row < 0 ? undefined : row;
  };
  const cursorRow = usePart(cursor, rowOf);
  const wish = usePart(wanted, (wish) => (rowOf(wish?.key) === undefined ? undefined : wish));
  const drop = usePart(dragged, (drag) => (drag?.column === column.name ? drag : undefined));

  const list = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((row: number) => cards[row]?.key ?? row, [cards]),
    estimateSize: () => 82,
    initialRect: { width: 280, height: innerHeight - FRAME_HEIGHT },
    gap: GAP,
    paddingStart: PADDING,
    paddingEnd: PADDING,
    scrollPaddingStart: 32,
    scrollPaddingEnd: 32,
    // Few until it is scrolled, so that the board is there sooner.
    overscan: scrolled ? 3 : 1,
    useFlushSync: false,
    rangeExtractor: useCallback(
      (range: Range) => {
        const near = defaultRangeExtractor(range);
        return cursorRow === undefined || near.includes(cursorRow) ? near : [...near, cursorRow].sort((a, b) => a - b);
      },
      [cursorRow],
    ),
  });
  const items = list.getVirtualItems();

  useLayoutEffect(() => {
    const row = rowOf(wish?.key);
    if (!wish || row === undefined) return;
    const handle = scroller.current?.querySelector<HTMLElement>(`[data-index="${row}"] [data-handle]`);
    if (!handle) return;
    wanted.set(undefined);
    list.scrollToIndex(row);
    handle.closest("[data-column]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (wish.focus && !isEditable(document.activeElement) && !isDialogOpen()) handle.focus({ preventScroll: true });
  });

  const height = cards.length > 0 ? list.getTotalSize() : 2 * PADDING;
  const below = items.find(({ key }) => key === drop?.before);
  const markAt = below ? below.start - GAP / 2 : height - PADDING + GAP / 2;
  const stop = cursorRow ?? list.range?.startIndex ?? 0;
  return (
    <div
      ref={scroller}
      data-scroller
      onScroll={() => setScrolled(true)}
      className="relative min-h-0 overflow-y-auto overflow-x-hidden px-2"
    >
      <ul className="relative" style={{ height }}>
        {items.map(({ index, start }) => {
          const card = cards[index];
          return (
            card && (
              <li
                key={card.key}
                ref={list.measureElement}
                onFocus={() => cursor.set(card.key)}
                data-index={index}
                data-card={card.key}
                aria-label={card.title}
                aria-posinset={index + 1}
                aria-setsize={cards.length}
                className="absolute inset-x-0"
                style={{ top: start }}
              >
                <CardTile card={card} open={card.key === open} tabStop={index === stop} />
              </li>
            )
          );
        })}
      </ul>
      {drop && <div className="absolute inset-x-2 h-0.5 rounded-full bg-accent-fg" style={{ top: markAt - 1 }} />}
    </div>
  );
}
