import { PencilLine } from "lucide-react";
import { useState } from "react";
import type { ServerEdit } from "@/api";
import { plural } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { Button, toast } from "@/ui";
import { changeDraft, type Row, stage } from "./draft";
import { ReviewDialog } from "./ReviewDialog";

export function DraftBar({ edits, rows, onSaved }: { edits: ServerEdit[]; rows: Row[]; onSaved: () => void }) {
  const project = useProject();
  const [reviewing, setReviewing] = useState(false);
  const review = () => setReviewing(true);
  useHotkey("mod+s", review, { label: "Review and save", group: "MCP servers", whileTyping: true });
  const discard = () => {
    changeDraft(project, () => []);
    toast(`Discarded ${plural(edits.length, "change")}.`, {
      undo: () => changeDraft(project, (since) => since.reduce(stage, edits)),
    });
  };
  return (
    <section aria-label="Unsaved changes" className="flex h-11 shrink-0 items-center gap-2 border-t bg-sunken px-4">
      <PencilLine className="text-accent-fg" />
      <span role="status" className="whitespace-nowrap font-medium">
        {plural(edits.length, "unsaved change")}
      </span>
      <span className="min-w-0 flex-1 truncate text-muted">{edits.map(({ name }) => name).join(", ")}</span>
      <Button variant="ghost" onClick={discard}>
        Discard
      </Button>
      <Button variant="primary" keys="mod+s" onClick={review}>
        Review and save
      </Button>
      {reviewing && <ReviewDialog edits={edits} rows={rows} onSaved={onSaved} onClose={() => setReviewing(false)} />}
    </section>
  );
}
