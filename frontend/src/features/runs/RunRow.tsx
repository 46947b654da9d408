import clsx from "clsx";
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleStop,
  CircleX,
  Hand,
  LoaderCircle,
  type LucideIcon,
  TimerOff,
  Unplug,
} from "lucide-react";
import { type Run, useOp } from "@/api";
import { ConfinementMark } from "@/features/sandbox";
import { formatDuration } from "@/lib/format";
import { openLog } from "@/lib/route";
import { useNow } from "@/lib/time";
import { Ago, Badge, StateLabel, type Tone, VisibleText } from "@/ui";
import { ChangesBadge } from "./changes/ChangesBadge";
import { useLive } from "./live";

const states = {
  passed: { word: "Passed", icon: CircleCheck, tone: "ok" },
  failed: { word: "Failed", icon: CircleX, tone: "danger" },
  running: { word: "Running", icon: LoaderCircle, tone: "accent" },
  queued: { word: "Queued", icon: CircleDashed, tone: "neutral" },
  pending: { word: "Needs you", icon: Hand, tone: "needs" },
  denied: { word: "Denied", icon: Ban, tone: "danger" },
  invalid: { word: "Invalid", icon: Ban, tone: "danger" },
  timed_out: { word: "Timed out", icon: TimerOff, tone: "danger" },
  stopped: { word: "Stopped", icon: CircleStop, tone: "neutral" },
  interrupted: { word: "Interrupted", icon: Unplug, tone: "neutral" },
} as const;

export const hasFailed = (run: Run) => run.status === "finished" && run.exit_code !== 0;

/** "Passed" and "Failed" are words for checks. Any other run says only how it ended. */
export function stateOf(run: Run): { word: string; icon: LucideIcon; tone: Tone } {
  if (run.waits_for) return states.pending;
  if (run.status !== "finished") return states[run.status];
  const failed = hasFailed(run);
  if (run.action && !run.service) return failed ? states.failed : states.passed;
  const words: Partial<Record<Run["kind"], string>> = { tool: failed ? "Error" : "Answered", permission: "Allowed" };
  const word = words[run.kind] ?? `Exit ${run.exit_code}`;
  return failed ? { ...states.failed, word } : { word, icon: CircleDot, tone: "neutral" };
}

export function RunState({ run, className }: { run: Run; className?: string }) {
  const { word, ...look } = stateOf(run);
  return (
    <StateLabel {...look} className={className}>
      {word}
    </StateLabel>
  );
}

function Elapsed({ since }: { since: string }) {
  const seconds = Math.floor((useNow(1000) - Date.parse(since)) / 1000);
  return seconds < 1 ? "0 s" : formatDuration(seconds * 1000);
}

export function RunDuration({ run }: { run: Run }) {
  if (!run.started_at) return null;
  return run.status === "running" ? <Elapsed since={run.started_at} /> : formatDuration(run.duration_ms);
}

/** One line: the action's name if it has one, then as much of the command as fits. */
export function RunCommand({ run }: { run: Run }) {
  return (
    <>
      {run.background && (
        <Badge tone="accent" className="mr-2">
          Left running
        </Badge>
      )}
      <ConfinementMark run={run} />
      {run.action && <span className="mr-2 font-medium">{run.action}</span>}
      <code className={clsx("text-sm", run.action && "text-muted")}>
        <VisibleText text={run.command.slice(0, 300)} />
      </code>
    </>
  );
}

/** A run as one line of a list, which opens its log. */
export function RunRow({ run }: { run: Run }) {
  return (
    <button
      type="button"
      onClick={() => openLog(run.run_id)}
      className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-left hover:bg-hover"
    >
      <RunState run={run} className="text-sm" />
      <span className="min-w-0 flex-1 truncate">
        <RunCommand run={run} />
      </span>
      <ChangesBadge run={run} />
      <span className="max-w-24 truncate text-faint text-sm">{run.client}</span>
      <span className="whitespace-nowrap text-muted text-sm tabular-nums">
        <RunDuration run={run} />
      </span>
      <span className="text-faint text-sm">
        <Ago time={run.created_at} />
      </span>
    </button>
  );
}

/** The last line of an open run's output, with its progress. */
export function LiveLine({ runId, className }: { runId: string; className?: string }) {
  const run = useOp("app.status", {}).data?.open_runs.find((open) => open.run_id === runId);
  const { line, progress } = useLive(run ?? runId);
  return (
    <span className={clsx("relative block min-w-0 truncate font-mono text-muted text-xs leading-5", className)}>
      {line?.slice(0, 300) || (run?.status === "queued" ? "Queued…" : "Running…")}
      {progress && (
        <span
          className="absolute bottom-0 left-0 h-0.5 max-w-full rounded-full bg-accent transition-[width]"
          style={{ width: `${(100 * progress.done) / (progress.total || 1)}%` }}
        />
      )}
    </span>
  );
}
