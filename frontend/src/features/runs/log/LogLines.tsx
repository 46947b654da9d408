import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type KeyboardEvent, memo, type UIEvent, useCallback, useLayoutEffect, useRef } from "react";
import { isWebLink, openURL } from "@/api";
import { matchesChord } from "@/lib/keys";
import type { LogState, LogWindow } from "./LogWindow";
import type { Line } from "./lines";
import { useLogSelection } from "./selection";
import { type Place, toSpans } from "./spans";
import type { Stretch } from "./text";

const LINE_HEIGHT = 18;
const USUAL_COLUMNS = 120;
const NEAR_EDGE = 400;

interface RowProps {
  line: Line;
  search: string;
  onOpen: (place: Place) => void;
}

const Row = memo(({ line, search, onOpen }: RowProps) =>
  toSpans(line, search).map(({ start, text, style, found, link }) => {
    const content = found ? <mark className="rounded-xs bg-accent text-white">{text}</mark> : text;
    if (!link) {
      return (
        <span key={start} style={style}>
          {content}
        </span>
      );
    }
    return (
      <a
        key={start}
        href={typeof link === "string" && isWebLink(link) ? link : location.hash}
        style={style}
        draggable={false}
        className="underline decoration-faint/60 underline-offset-2 hover:decoration-current"
        onAuxClick={(event) => event.preventDefault()}
        onClick={(event) => {
          event.preventDefault();
          if (typeof link === "string") openURL(link);
          else onOpen(link);
        }}
      >
        {content}
      </a>
    );
  }),
);

interface Props extends Omit<RowProps, "line"> {
  log: LogWindow;
  state: LogState;
  following: boolean;
  onFollow: (following: boolean) => void;
  /** The line to scroll to and mark. A new object scrolls again. */
  target?: { offset: number; error?: boolean };
  /** Copies what is selected: a stretch, or else the whole log. */
  onCopy: (clipboard: DataTransfer, stretch?: Stretch) => void;
}

function selectAll(event: KeyboardEvent) {
  if (!matchesChord("mod+a", event)) return;
  event.preventDefault();
  getSelection()?.selectAllChildren(event.currentTarget);
}

export function LogLines({ log, state, following, onFollow, target, search, onOpen, onCopy }: Props) {
  const { lines, earlier, later } = state;
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => lines[index]?.offset ?? -1, [lines]),
    // Long lines wrap, and counting them as one row would draw far more of them than fit.
    estimateSize: (index) => LINE_HEIGHT * Math.ceil((lines[index]?.text.length || 1) / USUAL_COLUMNS),
    paddingStart: 8,
    paddingEnd: 8,
    overscan: 5,
  });
  const height = virtual.getTotalSize();
  const viewport = virtual.scrollRect?.height;
  const indexAt = (offset: number) => lines.findLastIndex((line) => line.offset <= offset);
  const marked =
    target && lines.length > 0 && target.offset <= (lines.at(-1)?.offset ?? 0) ? indexAt(target.offset) : -1;

  // The top line and its distance from the top, so that it stays put when lines come or go above it.
  const anchor = useRef({ offset: 0, gap: 0 });
  const drawn = useRef({ first: -1, target: undefined as Props["target"], top: 0 });
  const remember = (element: HTMLElement) => {
    const item = virtual.getVirtualItemForOffset(element.scrollTop);
    if (item) anchor.current = { offset: Number(item.key), gap: element.scrollTop - item.start };
    drawn.current.top = element.scrollTop;
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: it must run whenever the layout has changed
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const first = lines[0]?.offset ?? -1;
    const startOf = (index: number) => virtual.measurementsCache[index]?.start ?? 0;
    if (following) element.scrollTop = element.scrollHeight;
    else if (target !== drawn.current.target && marked >= 0) {
      virtual.scrollToIndex(marked, { align: "center" });
      drawn.current.target = target;
    } else if (first !== drawn.current.first) {
      element.scrollTop = startOf(indexAt(anchor.current.offset)) + anchor.current.gap;
    }
    drawn.current.first = first;
    remember(element);
  }, [lines, height, viewport, following, target]);

  // Wheel turns count too, because at either end of what is loaded they cause no scrolling.
  const onMove = (element: HTMLElement, by: number) => {
    const below = element.scrollHeight - element.scrollTop - element.clientHeight;
    if (following) {
      if (by < 0 && element.scrollHeight > element.clientHeight) onFollow(false);
    } else if (by > 0 && below < 2 && !later) onFollow(true);
    else if (by < 0 && earlier && element.scrollTop < NEAR_EDGE) void log.loadEarlier();
    else if (by > 0 && later && below < NEAR_EDGE) void log.loadLater();
  };
  const onScroll = ({ currentTarget: element }: UIEvent<HTMLElement>) => {
    const by = element.scrollTop - drawn.current.top;
    const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < LINE_HEIGHT;
    remember(element);
    // A log that shrinks also scrolls up, and that is not the owner leaving its end.
    if (!(following && atEnd)) onMove(element, by);
  };

  const items = virtual.getVirtualItems();
  const inView = items.map(({ index }) => ({ index, line: lines[index] as Line }));
  // The rows at the selection's ends stay in the page, out of sight and in their order, once they leave the view.
  const kept = useLogSelection(scroller, lines, onCopy)
    .filter(({ offset }) => !inView.some(({ line }) => line.offset === offset))
    .map((line) => ({ index: -1, line }));
  const rows = [...inView, ...kept].sort((a, b) => a.line.offset - b.line.offset);
  return (
    <div
      ref={scroller}
      role="log"
      aria-label="Output"
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onScroll={onScroll}
      onKeyDown={selectAll}
      onWheel={(event) => onMove(event.currentTarget, event.deltaY)}
      className="min-h-0 flex-1 overflow-y-auto font-mono contain-strict text-sm [overflow-anchor:none]"
    >
      <div className="relative" style={{ height, paddingTop: items[0]?.start }}>
        {rows.map(({ index, line }) => (
          <div
            key={line.offset}
            ref={index < 0 ? undefined : virtual.measureElement}
            data-offset={line.offset}
            data-index={index}
            aria-hidden={index < 0 || undefined}
            aria-current={(index >= 0 && index === marked) || undefined}
            className={clsx(
              "min-h-[18px] whitespace-pre-wrap break-all px-4",
              index < 0 && "absolute inset-x-0 bottom-full mb-8",
              index === marked && (target?.error ? "bg-danger-soft" : "bg-accent-soft"),
            )}
          >
            <Row line={line} search={search} onOpen={onOpen} />
          </div>
        ))}
      </div>
    </div>
  );
}
