import { CircleStop, Hand, Info, RotateCw, X } from "lucide-react";
import { Fragment, lazy } from "react";
import { type Run, useOp, useOpMutation } from "@/api";
import { headline, showRequest } from "@/features/approval";
import { Blocked, confinementWords, Exits } from "@/features/sandbox";
import { formatBytes } from "@/lib/format";
import { openLog } from "@/lib/route";
import {
  Button,
  Callout,
  CopyButton,
  IconButton,
  Loading,
  Popover,
  ProgressBar,
  Toolbar,
  VisibleText,
  WhenLoaded,
} from "@/ui";
import { ChangesBar } from "./changes/ChangesBar";
import { isOpen, useLive } from "./live";
import { LogPane } from "./log/LogPane";
import { hasFailed, RunCommand, RunDuration, RunState } from "./RunRow";
import { useRestart } from "./restart";

const LiveChart = lazy(() => import("./LiveChart"));

export interface LogViewProps {
  runId: string;
  onClose?: () => void;
}

function Facts({ run }: { run: Run }) {
  const facts = {
    "Asked by": run.client,
    "Its reason": run.reason,
    "Allowed by": run.allowed_by,
    Card: run.card,
    Inputs: Object.entries(run.inputs ?? {})
      .map((pair) => pair.join("="))
      .join(" "),
    Folder: run.cwd,
    Started: run.started_at && new Date(run.started_at).toLocaleString(),
    Output: formatBytes(run.output_bytes),
    "Run id": run.run_id,
  };
  return (
    <Popover
      label="Run details"
      align="end"
      trigger={<Button size="sm" variant="ghost" icon={Info} aria-label="Run details" className="w-6 px-0!" />}
    >
      <div className="mb-3 flex items-start rounded-md border bg-sunken p-1 pl-2">
        <pre className="wrap-anywhere flex-1 whitespace-pre-wrap py-[3px] text-sm">
          <VisibleText text={run.command} />
        </pre>
        <CopyButton text={run.command} label="Copy the command" />
      </div>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1 text-sm">
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <Fragment key={name}>
              <dt className="text-faint">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </Fragment>
          ))}
      </dl>
    </Popover>
  );
}

function Controls({ run }: { run: Run }) {
  const { run_id } = run;
  const request = useOp("requests.pending", {}).data?.find((parked) => parked.run_id === run_id);
  const stop = useOpMutation("runs.stop");
  const restart = useRestart(openLog);
  if (request) {
    return (
      <Button size="sm" variant="needs" icon={Hand} onClick={() => showRequest(request.id)}>
        Review
      </Button>
    );
  }
  return (
    <>
      {run.action && (
        <Button size="sm" icon={RotateCw} busy={restart.isPending} onClick={() => restart.mutate({ run_id })}>
          {isOpen(run) ? "Restart" : "Run again"}
        </Button>
      )}
      {(isOpen(run) || run.background) && (
        <Button
          size="sm"
          variant="danger"
          icon={CircleStop}
          busy={stop.isPending}
          onClick={() => stop.mutate({ run_id })}
        >
          Stop
        </Button>
      )}
    </>
  );
}

/** A question that the run has put to the owner since it started. */
function Waiting({ run }: { run: Run }) {
  const request = useOp("requests.pending", {}).data?.find((parked) => parked.for_run === run.run_id);
  if (!request) return null;
  const review = (
    <Button size="sm" variant="needs" onClick={() => showRequest(request.id)}>
      Review
    </Button>
  );
  return (
    <Callout banner tone="needs" icon={Hand} actions={review}>
      <VisibleText text={`${headline(request)}.`} /> {run.waits_for && "Its time limit is paused until you answer."}
    </Callout>
  );
}

function Progress({ run }: { run: Run }) {
  const { progress } = useLive(run);
  if (!progress || !isOpen(run)) return null;
  return (
    <div className="flex w-32 shrink-0 items-center gap-2 text-muted text-sm tabular-nums">
      <ProgressBar {...progress} label="Progress" />
      {progress.done}/{progress.total}
    </div>
  );
}

function Chart({ run }: { run: Run }) {
  const { chart } = useLive(run);
  if (!chart) return null;
  return (
    <div className="@4xl:h-auto h-48 @4xl:max-h-none max-h-[50%] @4xl:w-96 shrink-0 border-b @4xl:border-b-0 @4xl:border-l bg-surface p-2">
      <WhenLoaded>
        <LiveChart chart={chart} />
      </WhenLoaded>
    </div>
  );
}

export default function RunLog({ runId, onClose }: LogViewProps) {
  const { data: run, error } = useOp("runs.get", { run_id: runId });
  const details = run && (
    <span className="[&>*+*]:before:mx-1.5 [&>*+*]:before:content-['·'] *:empty:hidden">
      <span>{run.client}</span>
      <span>
        <RunDuration run={run} />
      </span>
      {hasFailed(run) && <span>exit {run.exit_code}</span>}
      <span>{run.allowed_by}</span>
      <span>{run.sandbox && confinementWords[run.sandbox]}</span>
    </span>
  );
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <Toolbar className="pr-2!">
        {run && <RunState run={run} className="font-medium" />}
        <div className="min-w-0 flex-1 truncate">{run && <RunCommand run={run} />}</div>
        {run && <Progress run={run} />}
        {run && <Controls run={run} />}
        <div className="flex gap-0.5">
          {run && <Facts run={run} />}
          {onClose && <IconButton size="sm" icon={X} label="Close the log" keys="escape" onClick={onClose} />}
        </div>
      </Toolbar>
      {run?.error && <Callout banner>{run.error}</Callout>}
      {run && <Waiting run={run} />}
      {run && <Exits run={run} />}
      {run && <Blocked run={run} />}
      {run && <ChangesBar run={run} />}
      {run ? <LogPane run={run} details={details} chart={<Chart run={run} />} /> : <Loading error={error} />}
    </div>
  );
}
