import {
  Brain,
  Check,
  FileText,
  Globe,
  LoaderCircle,
  type LucideIcon,
  Pencil,
  ScrollText,
  Search,
  SquareTerminal,
  Trash2,
  Wrench,
  X,
} from "lucide-react";
import { type FileEdit, type ToolStep, useOp } from "@/api";
import { RunState } from "@/features/runs";
import { relativeTo } from "@/lib/format";
import { openLog } from "@/lib/route";
import { Button, FileDiffs, VisibleText } from "@/ui";
import { detail, Fold, Line, row } from "./Fold";

const verbatim = "wrap-anywhere whitespace-pre-wrap rounded-md border bg-sunken px-2 py-1.5 text-xs [tab-size:4]";

const icons = new Map<string, LucideIcon>([
  ["read", FileText],
  ["edit", Pencil],
  ["move", Pencil],
  ["delete", Trash2],
  ["search", Search],
  ["execute", SquareTerminal],
  ["think", Brain],
  ["fetch", Globe],
]);

function CommandLine({ command }: { command: string }) {
  return (
    <>
      <SquareTerminal className="text-faint" />
      <code className="min-w-0 flex-1 truncate text-fg text-xs">
        <VisibleText text={command.slice(0, 300)} keepTabs />
      </code>
    </>
  );
}

/** A command that the agent ran in one of the protocol's terminals. */
export function RunLine({ command, runId }: { command: string; runId: string }) {
  const run = useOp("runs.get", { run_id: runId }).data;
  return (
    <button
      type="button"
      onClick={() => openLog(runId)}
      className={`flex items-center gap-2 text-left hover:bg-hover ${row}`}
    >
      <CommandLine command={command} />
      {run && <RunState run={run} />}
    </button>
  );
}

/** The gate's own record of a run goes before what the agent says of it. */
function Outcome({ tool: { status, run_id, exit_code }, active }: { tool: ToolStep; active: boolean }) {
  const run = useOp("runs.get", run_id ? { run_id } : null).data;
  if (run) return <RunState run={run} />;
  if (exit_code) return <span className="shrink-0 text-danger">Exit {exit_code}</span>;
  if (status === "completed") return <Check role="img" aria-label="Done" className="text-faint" />;
  if (status === "failed") return <X role="img" aria-label="Failed" className="text-danger" />;
  return active && <LoaderCircle role="img" aria-label="In progress" className="animate-spin text-accent-fg" />;
}

function LineCounts({ edits }: { edits: FileEdit[] }) {
  // A patch that was cut ends without a line break, and its counts would be too low.
  if (edits.length === 0 || edits.some(({ patch }) => !patch.endsWith("\n"))) return null;
  const lines = edits.flatMap(({ patch }) => patch.slice(patch.indexOf("@@")).split("\n"));
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <span className="shrink-0 text-xs tabular-nums">
      <span className="text-ok">+{count("+")}</span> <span className="text-danger">−{count("-")}</span>
    </span>
  );
}

interface Props {
  title: string;
  tool: ToolStep;
  /** The conversation's folder, which paths are shown from. */
  dir: string;
  active: boolean;
}

/** A tool call as one line, with the end of a command's output beneath it. It unfolds to all that is known. */
export function ToolView({ title, tool, dir, active }: Props) {
  const { input, output, command, run_id, edits = [] } = tool;
  const runs = !!(command || run_id);
  const words = edits.length > 0 ? edits.map(({ path }) => relativeTo(dir, path)).join(", ") : (tool.summary ?? title);
  const icon = runs ? SquareTerminal : ((tool.summary ? Wrench : icons.get(tool.kind)) ?? Wrench);
  const summary = (
    <>
      {command ? <CommandLine command={command} /> : <Line icon={icon} text={words.replaceAll(`${dir}/`, "")} />}
      <LineCounts edits={edits} />
      <Outcome {...{ tool, active }} />
    </>
  );
  const lastLines = runs && output?.split("\n").filter(Boolean).slice(-3).join("\n");
  const preview = lastLines && (
    <pre className="mr-1.5 mb-1 ml-3 overflow-hidden text-ellipsis border-l pl-[15px] text-faint text-xs [tab-size:4]">
      {lastLines}
    </pre>
  );
  const asked = command ?? (runs || edits.length > 0 ? undefined : (input ?? title));
  return (
    <Fold summary={summary} preview={preview} className={row}>
      <div className={detail}>
        <FileDiffs edits={edits} dir={dir} />
        {asked && (
          <pre className={verbatim}>
            <VisibleText text={asked} markBreaks={false} keepTabs />
          </pre>
        )}
        {output && <pre className={verbatim}>{output}</pre>}
        {run_id && (
          <Button size="sm" variant="ghost" icon={ScrollText} onClick={() => openLog(run_id)} className="self-start">
            Open the log
          </Button>
        )}
      </div>
    </Fold>
  );
}
