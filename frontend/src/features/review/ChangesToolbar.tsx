import { Columns2, Ellipsis, Eye, GitCommitHorizontal, PanelLeft, Redo2 } from "lucide-react";
import { useState } from "react";
import { Counts } from "@/features/changes";
import { baseName, formatAgo, formatCount } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { IconButton, Menu, MenuItem, Segmented, Toolbar, toastError } from "@/ui";
import { markSeen, undoRevert } from "./actions";
import { CommitDialog } from "./CommitDialog";
import type { Layout } from "./choices";
import { isViewed, useReview } from "./context";

const group = "Review";

/** Chooses what is compared and how it is laid out, and says how far the owner has come. */
export function ChangesToolbar({ title, layout: { tree, split } }: { title: string; layout: Layout }) {
  const review = useReview();
  const { whole, files, sinceLook, setSinceLook } = review;
  const [committing, setCommitting] = useState(false);
  const canCommit = whole.uncommitted > 0;
  useHotkey("t", tree.toggle, { label: "Show or hide the file tree", group });
  useHotkey("d", split.toggle, { label: "Side by side, or in one column", group });
  useHotkey("s", () => setSinceLook(!sinceLook), {
    label: "Since last look, or all",
    group,
    enabled: !!whole.looked_at,
  });
  useHotkey("m", () => setCommitting(true), { label: "Commit", group, enabled: canCommit });

  const counted = (words: string, count: number) => (
    <>
      {words} <span className="font-normal tabular-nums">{formatCount(count)}</span>
    </>
  );
  const news = (
    <span title={whole.looked_at && `You last looked ${formatAgo(whole.looked_at)}`}>
      {counted("Since last look", whole.new_files)}
    </span>
  );
  const viewed = files.filter((file) => isViewed(review, file)).length;
  return (
    <Toolbar className="whitespace-nowrap px-2!">
      <IconButton icon={PanelLeft} label="File tree" keys="t" aria-pressed={tree.on} onClick={tree.toggle} />
      {whole.looked_at ? (
        <Segmented
          label="What to compare"
          value={sinceLook ? "news" : "all"}
          onChange={(id) => setSinceLook(id === "news")}
          options={[
            { id: "all", title: counted("All", whole.total) },
            { id: "news", title: news },
          ]}
        />
      ) : (
        <span className="font-medium text-sm">{counted("Changed files", whole.total)}</span>
      )}
      <Counts files={files} />
      <span className="min-w-0 flex-1 truncate text-right text-muted text-sm tabular-nums">
        {files.length > 0 && `${viewed} of ${formatCount(files.length)} viewed`}
      </span>
      <IconButton icon={Columns2} label="Side by side" keys="d" aria-pressed={split.on} onClick={split.toggle} />
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More about the changes" className="-ml-1" />}>
        <MenuItem icon={GitCommitHorizontal} keys="m" disabled={!canCommit} onSelect={() => setCommitting(true)}>
          Commit…
        </MenuItem>
        <MenuItem icon={Eye} onSelect={() => markSeen(review).catch(toastError)}>
          Count this as my last look
        </MenuItem>
        {whole.reverted && (
          <MenuItem icon={Redo2} onSelect={() => undoRevert(review).catch(toastError)}>
            Undo the revert of {baseName(whole.reverted)}
          </MenuItem>
        )}
      </Menu>
      {committing && <CommitDialog title={title} onClose={() => setCommitting(false)} />}
    </Toolbar>
  );
}
