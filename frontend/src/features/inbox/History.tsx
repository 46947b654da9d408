import {
  Ban,
  Check,
  CheckCheck,
  DoorOpen,
  FileCheck,
  FileX,
  History as HistoryIcon,
  Pencil,
  Redo2,
  ShieldOff,
  TimerOff,
  Undo2,
} from "lucide-react";
import { type HistoryEntry, usePagedOp } from "@/api";
import { baseName } from "@/lib/format";
import { navigate, openLog } from "@/lib/route";
import { Ago, Button, EmptyState, Loading, StateLabel, Table, type TableColumn, VisibleText } from "@/ui";

const rulings = {
  once: { word: "Allowed once", icon: Check, tone: "ok" },
  always: { word: "Always", icon: CheckCheck, tone: "ok" },
  denied: { word: "Denied", icon: Ban, tone: "danger" },
  expired: { word: "Expired", icon: TimerOff, tone: "neutral" },
  accepted: { word: "Accepted", icon: FileCheck, tone: "accent" },
  declined: { word: "Declined", icon: FileX, tone: "neutral" },
  edited: { word: "Edited", icon: Pencil, tone: "neutral" },
  override: { word: "Overridden", icon: ShieldOff, tone: "neutral" },
  let_out: { word: "Ran outside", icon: DoorOpen, tone: "neutral" },
  undone: { word: "Undone", icon: Undo2, tone: "neutral" },
  redone: { word: "Redone", icon: Redo2, tone: "neutral" },
} as const;

/** Leads to what came of a decision: the run's log, or the review where a declined change can still be accepted. */
function Sequel({ entry: { run_id, ruling, project } }: { entry: HistoryEntry }) {
  if (ruling === "declined") {
    return (
      <Button size="sm" variant="ghost" onClick={() => navigate({ project, screen: "review" })}>
        Review
      </Button>
    );
  }
  if (!run_id || !["once", "always", "undone", "redone"].includes(ruling)) return null;
  return (
    <Button size="sm" variant="ghost" onClick={() => openLog(run_id)}>
      Log
    </Button>
  );
}

const columns: TableColumn<HistoryEntry>[] = [
  {
    title: "Decision",
    width: 136,
    cell({ ruling }) {
      const { word, ...look } = rulings[ruling];
      return <StateLabel {...look}>{word}</StateLabel>;
    },
  },
  {
    title: "What",
    cell: ({ subject, note }) => (
      <span title={[subject, note].filter(Boolean).join("\n").slice(0, 2000)}>
        <code className="text-sm">
          <VisibleText text={subject.slice(0, 300)} />
        </code>
        {note && <q className="ml-3 text-muted text-sm">{note}</q>}
      </span>
    ),
  },
  { title: "Project", width: 120, needs: 900, quiet: true, cell: ({ project }) => baseName(project) },
  { title: "Asked by", width: 112, quiet: true, cell: ({ client }) => client },
  { title: "Decided by", width: 150, quiet: true, cell: ({ by }) => <span title={by}>{by}</span> },
  { title: "When", width: 92, align: "right", quiet: true, cell: ({ at }) => <Ago time={at} /> },
  {
    title: "More",
    width: 84,
    hideTitle: true,
    align: "right",
    cell: (entry) => <Sequel entry={entry} />,
  },
];

export function History() {
  const { items, error, loadMore } = usePagedOp("requests.history", {}, (entry) => entry.id);
  if (!items) return <Loading error={error} />;
  if (items.length === 0) {
    return (
      <EmptyState icon={HistoryIcon} title="No decisions yet">
        Answer a request or accept a change, and it is recorded here with who decided.
      </EmptyState>
    );
  }
  return <Table label="History" columns={columns} rows={items} rowKey={({ id }) => String(id)} onEnd={loadMore} />;
}
