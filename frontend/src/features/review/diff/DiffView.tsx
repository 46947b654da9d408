import type { FileDiffMetadata, SelectedLineRange } from "@pierre/diffs";
import { CodeView, type CodeViewReactOptions } from "@pierre/diffs/react";
import { useCallback, useEffect, useMemo, useRef } from "react";
import { call, type WorkFile } from "@/api";
import { isEditable } from "@/lib/busy";
import { toastError } from "@/ui";
import { useReview } from "../context";
import { FileHeader } from "./FileHeader";
import { type Item, useItems } from "./items";
import { LineBar } from "./LineBar";
import { LineNotes } from "./LineNotes";
import { flattenPlainTokens, look, nameButtons, prepareLook } from "./look";
import { linesOf } from "./parse";
import { useReader } from "./reader";

export { prepareLook };

/** The library makes the scrolling element itself, and takes no attributes for it. */
function adoptScroller(scroller: HTMLDivElement | null) {
  if (!scroller) return;
  Object.assign(scroller, { tabIndex: 0, role: "region", ariaLabel: "Changed lines" });
  scroller.toggleAttribute("data-changes", true);
  // The button that comments is made when the pointer first comes over a line.
  scroller.addEventListener("pointerover", ({ target }) => {
    if (target instanceof Element) requestAnimationFrame(() => nameButtons(target));
  });
  if (!isEditable(document.activeElement)) scroller.focus();
}

interface Props {
  split: boolean;
  /** Hears of each file that comes on screen. */
  onShown: (file: WorkFile) => void;
}

/** All changed files in one scrolling list, of which only the part in view is drawn. */
export function DiffView({ split, onShown }: Props) {
  const review = useReview();
  const { items, fold } = useItems(review);
  const reader = useReader(review, items, fold);
  const byPath = useMemo(() => new Map(review.files.map((file) => [file.path, file])), [review.files]);

  // New options or renderers make the library draw every file again, so they read what changes through this.
  const latest = useRef({ review, reader, byPath });
  useEffect(() => {
    latest.current = { review, reader, byPath };
  });

  // The button in the gutter stays on selected lines. So that it follows the pointer again, its own selection ends with its comment.
  const gutterSelected = useRef(false);
  const isWriting = !!review.writing;
  useEffect(() => {
    if (isWriting || !gutterSelected.current) return;
    gutterSelected.current = false;
    latest.current.reader.select(null);
  }, [isWriting]);

  const options = useMemo((): CodeViewReactOptions<undefined, undefined> => {
    const read = async (name: string, object = "") => {
      const { text = "" } = await call("work.content", { ...latest.current.review.subject, object });
      return { name, contents: text };
    };
    const loadDiffFiles = async ({ name, prevObjectId, newObjectId }: FileDiffMetadata) => {
      const both = Promise.all([read(name, prevObjectId), read(name, newObjectId)]);
      both.catch(toastError);
      const [oldFile, newFile] = await both;
      return { oldFile, newFile };
    };
    const comment = (range: SelectedLineRange, { item }: { item: Item }) => {
      const { review, byPath } = latest.current;
      const file = byPath.get(item.id);
      gutterSelected.current = true;
      if (file) review.setWriting({ ...linesOf(file, range), view: review.view });
    };
    return {
      ...look,
      diffStyle: split ? "split" : "unified",
      enableLineSelection: true,
      enableGutterUtility: true,
      loadDiffFiles,
      onGutterUtilityClick: comment,
      onPostRender: (element: HTMLElement) => {
        nameButtons(element);
        flattenPlainTokens(element);
      },
    };
  }, [split]);

  const renderHeader = useCallback(
    (item: Item) => {
      const file = byPath.get(item.id);
      if (!file) return null;
      const showWhole = () => {
        const instance = latest.current.reader.instanceOf(item.id);
        const gaps = item.type === "diff" ? item.fileDiff.hunks.length + 1 : 0;
        for (let gap = 0; gap < gaps; gap++) instance?.expandHunk(gap, "both", Number.POSITIVE_INFINITY);
      };
      const onFold = (folded: boolean) => latest.current.reader.fold(file, folded);
      return <FileHeader {...{ file, onFold, onShown, showWhole }} folded={!!item.collapsed} />;
    },
    [byPath, onShown],
  );
  const renderNotes = useCallback(
    (spot: { lineNumber: number }, _content: unknown, item: Item) => {
      const file = byPath.get(item.id);
      return file && <LineNotes {...{ file, item, spot }} />;
    },
    [byPath],
  );

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <CodeView
        ref={reader.viewer}
        containerRef={adoptScroller}
        className="-mt-px min-h-0 flex-1 overflow-y-auto outline-none"
        items={items}
        options={options}
        selectedLines={reader.selection}
        onSelectedLinesChange={reader.select}
        onScroll={reader.onScroll}
        renderCustomHeader={renderHeader}
        renderAnnotation={renderNotes}
      />
      <LineBar reader={reader} />
    </div>
  );
}
