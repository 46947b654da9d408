import { FileDiff, Undo2 } from "lucide-react";
import type { Run } from "@/api";
import { plural } from "@/lib/format";
import { Badge } from "@/ui";
import { undoWords } from "./words";

/** How much changed while a run ran, for its row in a list. */
export function ChangesBadge({ run: { changes } }: { run: Run }) {
  if (!changes || changes.error) return null;
  if (changes.state !== "none") return <Badge icon={Undo2}>{undoWords[changes.state]}</Badge>;
  return <Badge icon={FileDiff}>{changes.files > 0 ? plural(changes.files, "file") : "Git data"}</Badge>;
}
