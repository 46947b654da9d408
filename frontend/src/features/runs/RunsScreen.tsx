import { SearchX, SquareTerminal } from "lucide-react";
import { useRef, useState } from "react";
import { type Run, usePagedOp } from "@/api";
import { ActionToolbar } from "@/features/actions";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { navigate, useRoute } from "@/lib/route";
import { useDebounced } from "@/lib/time";
import {
  Ago,
  Button,
  EmptyState,
  Loading,
  Panel,
  SearchInput,
  Segmented,
  Table,
  type TableColumn,
  Toolbar,
} from "@/ui";
import { LogView } from ".";
import { ChangesBadge } from "./changes/ChangesBadge";
import { RunCommand, RunDuration, RunState } from "./RunRow";

const columns: TableColumn<Run>[] = [
  { title: "State", width: 120, cell: (run) => <RunState run={run} /> },
  {
    title: "Command",
    cell: (run) => (
      <span className="flex items-center gap-2">
        <span className="min-w-0 flex-1 truncate">
          <RunCommand run={run} />
        </span>
        <ChangesBadge run={run} />
      </span>
    ),
  },
  { title: "Who", width: 144, needs: 560, quiet: true, cell: (run) => run.client },
  { title: "Card", width: 160, needs: 790, quiet: true, cell: (run) => run.card },
  { title: "Duration", width: 84, needs: 380, align: "right", quiet: true, cell: (run) => <RunDuration run={run} /> },
  { title: "When", width: 100, needs: 690, align: "right", quiet: true, cell: (run) => <Ago time={run.created_at} /> },
];

const outcomes = [
  { id: "all", title: "All" },
  { id: "failed", title: "Failed" },
];

function NoRuns() {
  const actions = (
    <>
      <Button variant="primary" onClick={() => navigate({ screen: "actions" })}>
        Run an action
      </Button>
      <Button onClick={() => navigate({ screen: "connect" })}>Connect an agent</Button>
    </>
  );
  return (
    <EmptyState icon={SquareTerminal} title="Nothing has run yet" actions={actions}>
      Every command that you or an agent runs in this project is listed here, with its whole log.
    </EmptyState>
  );
}

export default function RunsScreen() {
  const project = useProject();
  const selected = useRoute().run;
  const [typed, setTyped] = useState("");
  const [outcome, setOutcome] = useState("all");
  const query = useDebounced(typed.trim());
  const input = { project, query, failed: outcome === "failed" };
  const { items: runs, error, loadMore } = usePagedOp("runs.list", input, (run) => run.run_id);

  const field = useRef<HTMLInputElement>(null);
  const select = (run?: Run) => navigate({ run: run?.run_id }, { replace: true });
  useHotkey("/", () => field.current?.select(), { label: "Filter runs", group: "Runs" });
  useHotkey("escape", () => select(), { label: "Close the log", group: "Log", enabled: !!selected });

  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col">
        <Toolbar>
          <SearchInput
            ref={field}
            label="Filter runs"
            className="w-56"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Segmented label="Outcome" options={outcomes} value={outcome} onChange={setOutcome} />
          <div className="flex min-w-0 flex-1 justify-end">
            <ActionToolbar />
          </div>
        </Toolbar>
        {!runs && <Loading error={error} />}
        {runs?.length === 0 &&
          (query || input.failed ? (
            <EmptyState icon={SearchX} title="No run matches">
              The filter looks at the command, the action's name and who asked.
            </EmptyState>
          ) : (
            <NoRuns />
          ))}
        {!!runs?.length && (
          <Table
            label="Runs"
            primary
            columns={columns}
            rows={runs}
            rowKey={(run) => run.run_id}
            selected={selected}
            onSelect={select}
            onEnd={loadMore}
          />
        )}
      </div>
      {selected && (
        <Panel id="runs" label="Log" defaultSize={Math.round(innerWidth * 0.47)} minSize={380}>
          <LogView runId={selected} onClose={() => select()} />
        </Panel>
      )}
    </div>
  );
}
