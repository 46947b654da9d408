import type { RunChanges } from "@/api";
import { plural } from "@/lib/format";

/** Git's own files are not counted, because one commit touches several of them. */
export function describeChanges({ files, git }: RunChanges): string {
  if (files === 0) return "Git data";
  return git > 0 ? `${plural(files, "file")} and git data` : plural(files, "file");
}

export const undoWords = { none: "", partly: "Partly undone", whole: "Undone" } as const;
