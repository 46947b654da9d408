import { plural } from "@/lib/format";
import { Ago, Button, Callout, VisibleText } from "@/ui";
import type { Undoing } from "./useUndoing";

const MOST_SHOWN = 200;

/** What the last undo or redo left as it was, and why. */
export function Outcome({ undoing: { last, apply } }: { undoing: Undoing }) {
  if (!last || last.left.length === 0) return null;
  const { id, restored, left, reasons } = last;
  const forcible = left.filter((path) => reasons[path]?.forcible).length;
  const force = forcible > 0 && (
    <Button size="sm" variant="danger" onClick={() => apply(id, true)}>
      Replace {plural(forcible, "path")} anyway
    </Button>
  );
  return (
    <Callout actions={force}>
      <p className="font-medium">
        Put back {plural(restored.length, "path")}, and left {left.length}.
      </p>
      <ul aria-label="Left as it is" className="mt-1 max-h-48 overflow-y-auto text-sm">
        {left.slice(0, MOST_SHOWN).map((path) => (
          <li key={path}>
            <code className="mr-2">
              <VisibleText text={path} />
            </code>
            <span className="text-muted">{reasons[path]?.message}</span>
          </li>
        ))}
        {left.length > MOST_SHOWN && <li className="text-muted">And {left.length - MOST_SHOWN} more.</li>}
      </ul>
      {force && <p className="mt-1 text-muted text-sm">What you replace is saved first, so you can take that back.</p>}
    </Callout>
  );
}

/** The undos and redos so far. Undo alone would not return the edits that a forced redo replaced, so that has a button. */
export function Steps({ undoing: { list, apply, busyWith } }: { undoing: Undoing }) {
  if (!list?.steps.length) return null;
  return (
    <ul aria-label="Undos and redos" className="text-muted text-sm">
      {list.steps.map(({ id, redo, forced, reversed, restored, by, at }) => (
        <li key={id} className="flex min-h-6 items-center gap-2">
          <span>
            {redo ? "Redone" : "Undone"} {forced && "with force "}by {by}: {plural(restored, "path")}, <Ago time={at} />
          </span>
          {redo && forced && !reversed && (
            <Button size="sm" variant="ghost" busy={busyWith === id} onClick={() => apply(id)}>
              Take back
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}
