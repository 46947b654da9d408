import { ArrowRight } from "lucide-react";
import type { Work } from "@/api";
import { plural } from "@/lib/format";
import { navigate } from "@/lib/route";
import { Button, VisibleText } from "@/ui";
import { Counts, FileIcon } from "./marks";

const SHOWN = 5;

/** The first few files of a card's change. Each opens the full view at that file. */
export function Summary({ card, work }: { card: string; work: Work }) {
  const review = (item?: string) => navigate({ screen: "card", card, item });
  const rest = work.total - SHOWN;
  const remarks = [
    rest > 0 && `and ${plural(rest, "more file")}`,
    work.new_files > 0 && `${work.new_files} changed since your last look`,
  ];
  return (
    <div className="py-1">
      {work.files.slice(0, SHOWN).map((file) => (
        <button
          key={file.path}
          type="button"
          title={file.path}
          onClick={() => review(file.path)}
          className="flex h-7 w-full items-center gap-2 px-3 text-left hover:bg-hover"
        >
          <FileIcon file={file} />
          <span className="min-w-0 flex-1 truncate text-sm">
            <VisibleText text={file.path} />
          </span>
          <Counts files={[file]} />
        </button>
      ))}
      <div className="flex h-8 items-center gap-2 pr-1.5 pl-3">
        <p className="flex-1 truncate text-faint text-sm">{remarks.filter(Boolean).join(" · ")}</p>
        <Button size="sm" icon={ArrowRight} onClick={() => review()}>
          Review {plural(work.total, "file")}
        </Button>
      </div>
    </div>
  );
}
