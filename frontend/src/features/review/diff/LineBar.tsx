import { MessageSquarePlus, Undo2, UnfoldVertical } from "lucide-react";
import { useMemo } from "react";
import type { WorkFile } from "@/api";
import { baseName } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { Button, Kbd } from "@/ui";
import { canEdit, revert, toggleViewed } from "../actions";
import { linesInWords } from "../comments/words";
import { isViewed, useReview } from "../context";
import { currentPath } from "../jump";
import { endsOf, linesOf, type Row, rowsOf, sideOf } from "./parse";
import type { Reader } from "./reader";

const isChanged = (row?: Row) => !!row && row.text[0] !== " ";
const startsChange = (rows: Row[], at: number) => isChanged(rows[at]) && !isChanged(rows[at - 1]);
const signs: Record<string, string> = { "+": "Added", "-": "Removed", " ": "Unchanged" };

function useKey(keys: string, label: string, run: () => void, enabled = true) {
  useHotkey(keys, run, { label, group: "Review", enabled });
}

/** The foot of the changes: what can be done with the selected lines. It also binds the keys that move through them. */
export function LineBar({ reader }: { reader: Reader }) {
  const review = useReview();
  const { files } = review;
  const { items, selection } = reader;
  const file = files.find(({ path }) => path === selection?.id);
  const rows = useMemo(() => (file ? rowsOf(file) : []), [file]);
  const [anchor, head] = selection ? endsOf(rows, selection.range) : [-1, -1];
  const lines = file && selection && linesOf(file, selection.range);
  const row = rows[head];
  const currentIndex = () =>
    Math.max(
      0,
      files.findIndex(({ path }) => path === currentPath.get()),
    );

  const show = ({ path }: WorkFile, from: Row, to: Row, align: "center" | "nearest") =>
    reader.showLines(path, { start: from.line, side: sideOf(from.old), end: to.line, endSide: sideOf(to.old) }, align);

  /** Moves to the next row that fits, in either direction, across files and past folded ones. */
  const move = (step: number, fits?: typeof startsChange) => {
    const first = currentIndex();
    for (let index = first; index >= 0 && index < files.length; index += step) {
      const next = files[index];
      if (!next || items[index]?.collapsed) continue;
      const own = rowsOf(next);
      const edge = step > 0 || index === first ? 0 : own.length - 1;
      for (let at = index === first && next === file && row ? head + step : edge; own[at]; at += step) {
        const found = own[at];
        if (found && (!fits || fits(own, at))) return show(next, found, found, fits ? "center" : "nearest");
      }
    }
  };
  const extend = (step: number) => {
    const [from, to] = [rows[anchor], rows[head + step]];
    if (file && from && to) show(file, from, to, "nearest");
  };
  const stepFile = (step: number) => {
    const next = files[currentIndex() + step];
    if (next) reader.showFile(next.path);
  };
  const onCurrent = (act: (file: WorkFile, index: number) => void) => () => {
    const current = files[currentIndex()];
    if (current) act(current, currentIndex());
  };

  const comment = onCurrent(({ path, status }) => {
    const wholeFile = { path, line: 0, end_line: 0, old: status === "deleted" };
    review.setWriting({ ...(lines?.path === path ? lines : wholeFile), view: review.view });
  });
  const expand = () => {
    const instance = file && reader.instanceOf(file.path);
    if (!row || !instance) return;
    instance.expandHunk(row.hunk - 1, "down");
    instance.expandHunk(row.hunk, "up");
  };
  const canExpand = !!row && !!file?.old_object && !!file.object;
  const canRevert = !!row && canEdit(review);
  const revertHunk = () => {
    if (file && row) revert(review, file, row.hunk);
    reader.select(null);
  };
  const markAndGoOn = onCurrent((current) => {
    toggleViewed(review, current);
    if (!isViewed(review, current)) stepFile(1);
  });
  const toggleFold = onCurrent((current, index) => {
    reader.fold(current, !items[index]?.collapsed);
    reader.showFile(current.path, "nearest");
  });

  useKey("j", "Next line", () => move(1));
  useKey("k", "Previous line", () => move(-1));
  useKey("shift+j", "Select down", () => extend(1));
  useKey("shift+k", "Select up", () => extend(-1));
  useKey("n", "Next change", () => move(1, startsChange));
  useKey("p", "Previous change", () => move(-1, startsChange));
  useKey("]", "Next file", () => stepFile(1));
  useKey("[", "Previous file", () => stepFile(-1));
  useKey("c", "Comment on the lines, or the file", comment);
  useKey("v", "Mark the file as viewed", markAndGoOn);
  useKey("x", "Fold or unfold the file", toggleFold);
  useKey("e", "Show more lines round the hunk", expand, canExpand);
  useKey("delete", "Revert the hunk", revertHunk, canRevert);
  useKey(
    "shift+delete",
    "Revert the file",
    onCurrent((current) => revert(review, current)),
    canEdit(review),
  );
  useKey("mod+f", "Search the changes", () => reader.viewer.current?.openSearch({ mode: "find", scope: "all" }));
  useHotkey("escape", () => reader.select(null), { enabled: !!lines });

  return (
    <div className="flex h-8 shrink-0 items-center gap-1 overflow-hidden whitespace-nowrap border-t pr-1.5 pl-3 text-faint text-sm">
      <span role="status" className="sr-only">
        {row && `${signs[row.text.charAt(0)]} line ${row.line}: ${row.text.slice(1, 200)}`}
      </span>
      {lines ? (
        <>
          <span className="min-w-0 flex-1 truncate text-muted">
            {baseName(lines.path)}, {linesInWords(lines)}
          </span>
          <Button size="sm" variant="ghost" icon={MessageSquarePlus} keys="c" onClick={comment}>
            Comment
          </Button>
          {canExpand && (
            <Button size="sm" variant="ghost" icon={UnfoldVertical} keys="e" onClick={expand}>
              More lines
            </Button>
          )}
          {canRevert && (
            <Button size="sm" variant="ghost" icon={Undo2} onClick={revertHunk}>
              Revert hunk
            </Button>
          )}
        </>
      ) : (
        Object.entries({
          "j k": "line",
          "n p": "change",
          "[ ]": "file",
          c: "comment",
          v: "viewed",
          "?": "all keys",
        }).map(([keys, meaning]) => (
          <span key={keys} className="mr-2.5 flex items-center gap-1.5">
            <Kbd keys={keys} /> {meaning}
          </span>
        ))
      )}
    </div>
  );
}
