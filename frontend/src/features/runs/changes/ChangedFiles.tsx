import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import { type ChangedPath, useOp } from "@/api";
import { formatCount } from "@/lib/format";
import { Badge, Button, Callout, Diff, Loading, type Tone, VisibleText } from "@/ui";
import type { Undoing } from "./useUndoing";

/** This few changes are shown with their diffs open. */
const FEW = 3;

const looks: Record<string, { word: string; tone: Tone }> = {
  added: { word: "Added", tone: "ok" },
  modified: { word: "Changed", tone: "neutral" },
  deleted: { word: "Deleted", tone: "danger" },
};

function FileDiff({ runId, position }: { runId: string; position: number }) {
  const { data, error } = useOp("undo.diff", { run_id: runId, position }, { fresh: true });
  if (!data) return <Loading error={error} />;
  return (
    <div className="flex flex-col gap-1 pt-1 pb-2 pl-7">
      {data.patch && <Diff patch={data.patch} />}
      {data.notes.length > 0 && <p className="text-muted text-sm">{data.notes.join(" ")}</p>}
    </div>
  );
}

interface RowProps {
  runId: string;
  change: ChangedPath;
  position: number;
  startsOpen: boolean;
}

function Row({ runId, change: { path, how, held }, position, startsOpen }: RowProps) {
  const [open, setOpen] = useState(startsOpen);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        data-repeats
        onClick={() => setOpen(!open)}
        className="flex min-h-7 w-full items-center gap-2 rounded-md px-1.5 text-left hover:bg-hover"
      >
        <Chevron className="text-faint" />
        <code className="wrap-anywhere min-w-0 flex-1 text-sm">
          <VisibleText text={path} />
        </code>
        {held && <Badge>{held.forcible ? "Needs force" : "Not kept"}</Badge>}
        <Badge tone={looks[how]?.tone}>{looks[how]?.word}</Badge>
      </button>
      {open && held && <p className="pl-7 text-muted text-sm">{held.message}</p>}
      {open && <FileDiff runId={runId} position={position} />}
    </li>
  );
}

/** The changed paths, each of which opens to its diff. first names some, for when the snapshot is gone. */
export function ChangedFiles({ runId, first, undoing }: { runId: string; first: string[]; undoing: Undoing }) {
  const { list, error, showMore } = undoing;
  if (!list) return <Loading error={error} />;
  if (list.dropped) {
    return (
      <Callout>
        This run's snapshot made room for newer ones, so it cannot be undone. Among its changes:{" "}
        <code className="text-sm">
          <VisibleText text={first.join(", ")} />
        </code>
      </Callout>
    );
  }
  const few = list.paths.filter((change) => !change.git).length <= FEW;
  return (
    <div>
      <ul aria-label="Changed files">
        {list.paths.map((change, position) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a change is known by its position, and a path can appear twice
          <Row key={position} runId={runId} change={change} position={position} startsOpen={few && !change.git} />
        ))}
      </ul>
      {list.total > list.paths.length && (
        <Button size="sm" variant="ghost" className="mt-1" onClick={showMore}>
          Show more of the other {formatCount(list.total - list.paths.length)}
        </Button>
      )}
    </div>
  );
}
