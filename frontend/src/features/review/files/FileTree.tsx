import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Check, ChevronDown, ChevronRight } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import { FileIcon } from "@/features/changes";
import { useHotkey } from "@/lib/hotkeys";
import { SearchInput, VisibleText } from "@/ui";
import { CommentCount } from "../comments/CommentCount";
import { isViewed, useReview } from "../context";
import { focusChanges, jumpTo } from "../jump";
import { useFollowedPath } from "./followed";
import { type TreeRow, treeRows } from "./tree";

const ROW_HEIGHT = 26;

/** The changed files by folder. It is one tab stop, in which the arrows move, open and close. */
export function FileTree() {
  const review = useReview();
  const id = useId();
  const [filter, setFilter] = useState("");
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => {
    const matching = review.files.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
    return treeRows(matching, filter ? new Set() : closed);
  }, [review.files, filter, closed]);

  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const current = useFollowedPath(scroller);
  // The arrows can rest on a folder, until another file is read.
  const [pointed, setPointed] = useState<{ path: string; beside?: string }>();
  const activePath = pointed && pointed.beside === current ? pointed.path : current;
  const active = rows.findIndex(({ path }) => path === activePath);
  useEffect(() => {
    if (active >= 0) list.scrollToIndex(active);
  }, [active, list]);

  const point = (row?: TreeRow) => {
    setPointed(row && !row.file ? { path: row.path, beside: current } : undefined);
    if (row?.file) jumpTo({ path: row.path });
  };
  const setOpen = ({ path }: TreeRow, open: boolean) =>
    setClosed(new Set(open ? [...closed].filter((other) => other !== path) : [...closed, path]));
  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[active];
    const moves: Record<string, number> = { ArrowDown: active + 1, ArrowUp: active - 1, Home: 0, End: rows.length - 1 };
    const target = moves[event.key];
    if (target !== undefined) point(rows[target] ?? row);
    else if (!row || !["ArrowLeft", "ArrowRight", "Enter"].includes(event.key)) return;
    else if (!row.file) setOpen(row, event.key === "Enter" ? closed.has(row.path) : event.key === "ArrowRight");
    else if (event.key === "Enter") focusChanges();
    else if (event.key === "ArrowLeft") point(rows.slice(0, active).findLast(({ depth }) => depth < row.depth) ?? row);
    event.preventDefault();
  };

  const search = useRef<HTMLInputElement>(null);
  useHotkey("/", () => search.current?.select(), { label: "Find a file", group: "Review" });
  const onSearchKey = ({ key }: KeyboardEvent) => {
    if (key === "Enter") point(rows.find(({ file }) => file));
    if (key === "Enter" || key === "Escape") {
      setFilter("");
      focusChanges();
    }
    if (key === "ArrowDown") scroller.current?.focus();
  };

  const shown = list.getVirtualItems();
  return (
    <div className="flex w-60 shrink-0 flex-col border-r">
      <SearchInput
        ref={search}
        label="Find a file"
        className="m-2"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={onSearchKey}
      />
      {rows.length === 0 && <p className="px-4 text-faint text-sm">No file matches.</p>}
      <div
        ref={scroller}
        role="tree"
        aria-label="Changed files"
        aria-activedescendant={shown.some(({ index }) => index === active) ? `${id}-${active}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="min-h-0 flex-1 overflow-y-auto px-2 pb-2"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {shown.map(({ index, start }) => {
            const row = rows[index];
            if (!row) return null;
            const { path, name, depth, file } = row;
            const open = !!filter || !closed.has(path);
            const viewed = file && isViewed(review, file);
            const Chevron = open ? ChevronDown : ChevronRight;
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys
              <div
                key={path}
                id={`${id}-${index}`}
                role="treeitem"
                title={path}
                aria-level={depth + 1}
                aria-selected={index === active}
                aria-expanded={file ? undefined : open}
                onClick={() => (file ? point(row) : setOpen(row, !open))}
                style={{ top: start, height: ROW_HEIGHT, paddingLeft: 6 + Math.min(depth, 8) * 12 }}
                className="absolute inset-x-0 flex cursor-default select-none items-center gap-1.5 rounded-md pr-1.5 text-sm hover:bg-hover aria-selected:bg-active"
              >
                {file ? <FileIcon file={file} /> : <Chevron className="text-faint" />}
                <span className={clsx("min-w-0 flex-1 truncate", (viewed || !file) && "text-muted")}>
                  <VisibleText text={name} />
                </span>
                {file && <CommentCount path={path} />}
                {viewed && <Check role="img" aria-label="viewed" className="text-ok" />}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
