import clsx from "clsx";
import { structuredPatch } from "diff";
import { useMemo } from "react";
import { VisibleText } from "./VisibleText";

export interface DiffProps {
  before?: string;
  after?: string;
  /** A unified diff, in place of before and after. */
  patch?: string;
  /** Unchanged lines to keep around each change; all by default. */
  context?: number;
}

const ended = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

function compare({ before = "", after = "", patch, context = 1e6 }: DiffProps): string[] {
  // A hunk's header shows as lines left out, and one at the top of the file leaves none out.
  if (patch !== undefined)
    return patch
      .slice(Math.max(0, patch.search(/^@@/m)))
      .replace(/^@@ -[01][, ].*\n/, "")
      .trimEnd()
      .split("\n");
  const { hunks } = structuredPatch("", "", ended(before), ended(after), "", "", { context });
  return hunks.flatMap((hunk, index) => (index > 0 ? ["@@", ...hunk.lines] : hunk.lines));
}

const styles: Record<string, string> = { "+": "bg-ok-soft", "-": "bg-danger-soft", "@": "text-faint" };

export default function DiffLines({ before, after, patch, context }: DiffProps) {
  const lines = useMemo(() => compare({ before, after, patch, context }), [before, after, patch, context]);
  return (
    <div className="overflow-hidden rounded-md border bg-sunken py-1 font-mono text-sm">
      {lines.length === 0 && <p className="px-3 font-sans text-faint">No difference.</p>}
      {lines.map((line, index) => {
        const sign = line.charAt(0);
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and never move
          <div key={index} className={clsx("flex pr-3", styles[sign])}>
            <span className="w-6 shrink-0 select-none text-center text-muted">{sign === "@" ? "⋯" : sign}</span>
            <span className="wrap-anywhere min-h-[18px] min-w-0 whitespace-pre-wrap">
              {sign !== "@" && <VisibleText text={line.slice(1).replace(/\r$/, "").replaceAll("\t", "  ")} />}
            </span>
          </div>
        );
      })}
    </div>
  );
}
