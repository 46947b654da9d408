import type { CodeViewLineSelection, SelectedLineRange } from "@pierre/diffs";
import type { CodeViewHandle } from "@pierre/diffs/react";
import { useEffect, useRef, useState } from "react";
import type { WorkFile } from "@/api";
import { useStore } from "@/lib/store";
import type { Review } from "../context";
import { currentPath, scrollingFast, wantedPlace } from "../jump";
import type { Item } from "./items";
import { paceDrawing } from "./pace";
import { indexOf, rowsOf, sideOf } from "./parse";

/** Keeps a line that the keys move to this far from the edge. */
const MARGIN = 60;
/** How far past each edge lines are drawn. Fewer lines make a shorter frame. */
const OVERSCAN = 20;
/** A scroll is fast from a move of so many pixels in one frame until it has made none for so long. */
const [FAST_MOVE, FAST_FOR_MS] = [100, 200];

/** The reader's place in the changes: the file, the selected lines, and the ways to move. */
export function useReader({ files }: Review, items: Item[], fold: (file: WorkFile, folded: boolean) => void) {
  const viewer = useRef<CodeViewHandle<undefined, undefined>>(null);
  const [selection, setSelection] = useState<CodeViewLineSelection | null>(null);
  // A file that was chosen stays the current one while any of it shows. Otherwise that is the topmost.
  const chosen = useRef<string>(undefined);

  useEffect(() => {
    const view = viewer.current?.getInstance();
    if (!view) return;
    view.config.overscrollSize = OVERSCAN;
    paceDrawing(view);
  }, []);

  const choose = (path: string) => {
    chosen.current = path;
    currentPath.set(path);
  };
  const select = (next: CodeViewLineSelection | null) => {
    setSelection(next);
    if (next) choose(next.id);
  };
  const showFile = (path: string, align: "start" | "nearest" = "start") => {
    setSelection(null);
    choose(path);
    viewer.current?.scrollTo({ type: "item", id: path, align });
  };
  const showLines = (id: string, range: SelectedLineRange, align: "center" | "nearest") => {
    select({ id, range });
    const [side, offset] = [range.endSide ?? range.side, align === "nearest" ? MARGIN : 0];
    viewer.current?.scrollTo({ type: "line", id, lineNumber: range.end, side, align, offset });
  };
  const instanceOf = (path: string) => {
    const rendered = viewer.current?.getInstance()?.getRenderedItems();
    const found = rendered?.find(({ id }) => id === path);
    return found?.type === "diff" ? found.instance : undefined;
  };

  const lastTop = useRef(0);
  const slowing = useRef<ReturnType<typeof setTimeout>>(undefined);
  const noteSpeed = (top: number) => {
    if (Math.abs(top - lastTop.current) > FAST_MOVE) {
      scrollingFast.set(true);
      clearTimeout(slowing.current);
      slowing.current = setTimeout(() => scrollingFast.set(false), FAST_FOR_MS);
    }
    lastTop.current = top;
  };

  const onScroll = (top: number) => {
    noteSpeed(top);
    const view = viewer.current?.getInstance();
    if (!view) return;
    const topOf = (index: number) => view.getTopForItem(items[index]?.id ?? "") ?? Number.POSITIVE_INFINITY;
    const at = items.findIndex(({ id }) => id === chosen.current);
    if (at >= 0 && topOf(at) < top + view.getHeight() && topOf(at + 1) > top) return;
    chosen.current = undefined;
    currentPath.set(items.findLast((_, index) => topOf(index) <= top + 1)?.id);
  };

  useEffect(() => {
    if (!files.some(({ path }) => path === currentPath.get())) currentPath.set(files[0]?.path);
  }, [files]);
  useEffect(() => () => currentPath.set(undefined), []);

  const wanted = useStore(wantedPlace);
  useEffect(() => {
    const at = files.findIndex(({ path }) => path === wanted?.path);
    const [file, item] = [files[at], items[at]];
    if (!wanted || !file || !item) return;
    if (item.collapsed) return fold(file, false);
    wantedPlace.set(undefined);
    const { line = 0, old } = wanted;
    const hasWholeFile = line > 0 && item.type === "diff" && !item.fileDiff.isPartial;
    if (!hasWholeFile && indexOf(rowsOf(file), line, old) < 0) return showFile(file.path);
    instanceOf(file.path)?.revealLine(line, sideOf(old));
    showLines(file.path, { start: line, end: line, side: sideOf(old) }, "center");
  });

  return { viewer, items, fold, selection, select, showFile, showLines, instanceOf, onScroll };
}

export type Reader = ReturnType<typeof useReader>;
