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
      .replace(/\n$/, "")
      .split("\n");
  const { hunks } = structuredPatch("", "", ended(before), ended(after), "", "", { context });
  return hunks.flatMap((hunk, index) => (index > 0 ? ["@@", ...hunk.lines] : hunk.lines));
}

const styles: Record<string, string> = {
  "+": "bg-ok-soft",
  "-": "bg-danger-soft",
  "@": "text-faint",
  "\\": "text-faint",
};
const emphasis: Record<string, string> = { "+": "rounded-xs bg-ok/20", "-": "rounded-xs bg-danger/20" };

/** Pairs each removed line with the one that takes its place, where a run of lines is replaced by as many. */
function counterparts(lines: string[]): Map<number, string> {
  const pairs = new Map<number, string>();
  const signs = lines.map((line) => line.charAt(0) || " ").join("");
  for (const { index, 1: removed = "", 2: added = "" } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      pairs.set(at, lines[at + removed.length] ?? "").set(at + removed.length, lines[at] ?? "");
    }
  }
  return pairs;
}

/** A line's text, with the stretch of words in which it differs from its counterpart marked. */
function LineText({ line, counterpart }: { line: string; counterpart?: string }) {
  const text = line.slice(1).replace(/\r$/, "");
  if (!counterpart) return <VisibleText text={text} keepTabs />;
  const wordsOf = (whole: string) => whole.match(/[\p{L}\p{N}_]+|./gsu) ?? [];
  const [own, other] = [wordsOf(text), wordsOf(counterpart.slice(1).replace(/\r$/, ""))];
  const shorter = Math.min(own.length, other.length);
  let start = 0;
  while (start < shorter && own[start] === other[start]) start++;
  let end = 0;
  while (start + end < shorter && own.at(-1 - end) === other.at(-1 - end)) end++;
  const stretch = (from: number, to?: number) => <VisibleText text={own.slice(from, to).join("")} keepTabs />;
  return (
    <>
      {stretch(0, start)}
      <span className={start + end > 0 ? emphasis[line.charAt(0)] : undefined}>{stretch(start, own.length - end)}</span>
      {stretch(own.length - end)}
    </>
  );
}

export default function DiffLines({ before, after, patch, context }: DiffProps) {
  const lines = useMemo(() => compare({ before, after, patch, context }), [before, after, patch, context]);
  const pairs = useMemo(() => counterparts(lines), [lines]);
  return (
    <div className="overflow-hidden rounded-md border bg-sunken py-1 font-mono text-sm [tab-size:4]">
      {lines.length === 0 && <p className="px-3 font-sans text-faint">No difference.</p>}
      {lines.map((line, index) => {
        const sign = line.charAt(0);
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and never move
          <div key={index} className={clsx("flex pr-3", styles[sign])}>
            <span className="w-6 shrink-0 select-none text-center text-muted">{sign === "@" ? "⋯" : sign}</span>
            <span className="wrap-anywhere min-h-[18px] min-w-0 whitespace-pre-wrap">
              {sign !== "@" && <LineText line={line} counterpart={pairs.get(index)} />}
            </span>
          </div>
        );
      })}
    </div>
  );
}
