import type { Finding, Findings } from "@/api";
import { VisibleText } from "@/ui";
import { inWords } from "./words";

/** A line of a changed file. With old, it counts in the file as it was before. */
export interface Place {
  path: string;
  line?: number;
  old?: boolean;
}

interface Props {
  findings: Findings;
  limit?: number;
  /** Without this, the places are plain text. */
  onJump?: (place: Place) => void;
}

const ROW = "flex w-full items-baseline gap-2 rounded px-1.5 py-0.5 text-left";

export function FindingList({ findings: { items, counts, unread = [] }, limit, onJump }: Props) {
  const shown = items.slice(0, limit);
  // Deleted tests are counted one by one, so it is known how many of them the backend left out.
  const unlisted =
    (counts.deleted ?? 0) - items.filter(({ kind }) => kind === "deleted").length + items.length - shown.length;
  if (items.length + unread.length === 0) return null;
  return (
    <ul aria-label="Findings" className="-mx-1.5">
      {shown.map((item) => (
        <li key={`${item.kind} ${item.path} ${item.line} ${item.name} ${item.detail}`}>
          {onJump ? (
            <button type="button" className={`${ROW} hover:bg-hover`} onClick={() => onJump(placeOf(item))}>
              <Cells words={inWords(item)} place={item} />
            </button>
          ) : (
            <div className={ROW}>
              <Cells words={inWords(item)} place={item} />
            </div>
          )}
        </li>
      ))}
      {unread.map((path) => (
        <li key={path} className={ROW}>
          <Cells words={["Not read", "too large"]} place={{ path }} />
        </li>
      ))}
      {unlisted > 0 && <li className={`${ROW} text-muted`}>and {unlisted} more</li>}
    </ul>
  );
}

const placeOf = ({ kind, path, line }: Finding): Place => ({ path, line, old: kind === "deleted" });

function Cells({ words: [label, text], place: { path, line } }: { words: [string, string]; place: Place }) {
  return (
    <>
      <span className="w-16 shrink-0 text-muted">{label}</span>
      <span className="wrap-anywhere min-w-0 flex-1">
        <VisibleText text={text} />
      </span>
      <code className="wrap-anywhere max-w-2/5 text-right text-muted">
        <VisibleText text={line ? `${path}:${line}` : path} />
      </code>
    </>
  );
}
