import { Users } from "lucide-react";
import type { Work } from "@/api";
import { formatCount } from "@/lib/format";
import { Ago, Callout } from "@/ui";

/** What the reader must know to judge a comparison: whose work it may hold, and what it leaves out. */
export function Caveats({ work }: { work: Work }) {
  const { claimed_at, finished_at, others, note, files, total } = work;
  const names = others.map(({ card, assignee }) => (assignee ? `${card} (${assignee})` : card));
  return (
    <div className="shrink-0 text-sm">
      {claimed_at && (
        <Callout banner icon={names.length > 0 ? Users : undefined}>
          This card has no worktree, so this is all that changed in the project since it was claimed{" "}
          <Ago time={claimed_at} />
          {finished_at && ", until it was done"}.{" "}
          {names.length > 0 && (
            <strong className="font-semibold">
              {names.slice(0, 3).join(", ")}
              {names.length > 3 && ` and ${names.length - 3} more`} had work under way in the same folder.
            </strong>
          )}
        </Callout>
      )}
      {note && <Callout banner>{note}</Callout>}
      {total > files.length && (
        <Callout banner>
          Only {formatCount(files.length)} of the {formatCount(total)} files are shown. Read the rest with git.
        </Callout>
      )}
    </div>
  );
}
