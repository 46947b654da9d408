import { FileDiff, FileMinus, FilePlus, FileSymlink } from "lucide-react";
import type { WorkFile } from "@/api";
import { formatCount } from "@/lib/format";

/** The lines that some files have gained and lost. */
export function Counts({ files }: { files: WorkFile[] }) {
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + file[side], 0);
  const [added, removed] = [sum("added"), sum("removed")];
  return (
    <span className="flex shrink-0 gap-1.5 text-sm tabular-nums">
      {added > 0 && <span className="text-ok">+{formatCount(added)}</span>}
      {removed > 0 && <span className="text-danger">−{formatCount(removed)}</span>}
    </span>
  );
}

const looks: Record<string, { icon: typeof FileDiff; colour: string }> = {
  added: { icon: FilePlus, colour: "text-ok" },
  deleted: { icon: FileMinus, colour: "text-danger" },
  renamed: { icon: FileSymlink, colour: "text-accent-fg" },
};

export function FileIcon({ file }: { file: WorkFile }) {
  const { icon: Icon = FileDiff, colour = "text-faint" } = looks[file.status] ?? {};
  return <Icon role="img" aria-label={file.status} className={colour} />;
}
