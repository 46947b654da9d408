import {
  Brain,
  Check,
  FileText,
  Globe,
  LoaderCircle,
  type LucideIcon,
  Pencil,
  Search,
  SquareKanban,
  SquareTerminal,
  Trash2,
  Wrench,
  X,
} from "lucide-react";
import { memo } from "react";
import { type Message, type ToolStep, useOp } from "@/api";
import { RunState } from "@/features/runs";
import { openLog } from "@/lib/route";
import { Callout, Diff, Markdown, VisibleText } from "@/ui";
import { Fold } from "./Fold";
import { Prose } from "./Prose";

const row = "h-6 rounded-md px-1.5 text-muted text-sm";
const detail = "mt-0.5 mr-1.5 mb-1.5 ml-7 flex flex-col gap-1.5";
const verbatim = "wrap-anywhere whitespace-pre-wrap rounded-md border bg-sunken px-2 py-1.5 text-xs";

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

function Line({ icon: Icon, text }: { icon: LucideIcon; text: string }) {
  return (
    <>
      <Icon className="text-faint" />
      <span className="min-w-0 flex-1 truncate">{text}</span>
    </>
  );
}

function Tool({ title, tool, active }: { title: string; tool: ToolStep; active: boolean }) {
  const { status, input, output, edits = [] } = tool;
  const summary = (
    <>
      <Line icon={icons.get(tool.kind) ?? Wrench} text={title} />
      {status === "completed" && <Check role="img" aria-label="Done" className="text-faint" />}
      {status === "failed" && <X role="img" aria-label="Failed" className="text-danger" />}
      {(status === "pending" || status === "in_progress") && active && (
        <LoaderCircle role="img" aria-label="In progress" className="animate-spin text-accent-fg" />
      )}
    </>
  );
  return (
    <Fold summary={summary} className={row}>
      <div className={detail}>
        {edits.map(({ path, patch }) => (
          <figure key={path + patch}>
            <figcaption className="wrap-anywhere mb-1 font-mono text-muted text-xs">{path}</figcaption>
            <Diff patch={patch} />
          </figure>
        ))}
        {edits.length === 0 && (
          <pre className={verbatim}>
            <VisibleText text={input || title} markBreaks={false} />
          </pre>
        )}
        {output && <pre className={verbatim}>{output}</pre>}
      </div>
    </Fold>
  );
}

function RunLine({ command, runId }: { command: string; runId: string }) {
  const run = useOp("runs.get", { run_id: runId }).data;
  return (
    <button
      type="button"
      onClick={() => openLog(runId)}
      className={`flex items-center gap-2 text-left hover:bg-hover ${row}`}
    >
      <SquareTerminal className="text-faint" />
      <code className="min-w-0 flex-1 truncate text-xs">
        <VisibleText text={command} />
      </code>
      {run && <RunState run={run} />}
    </button>
  );
}

/** active is set for the messages of a turn that is in progress. */
export const MessageView = memo(function MessageView({ message, active }: { message: Message; active: boolean }) {
  const { kind, text, tool, run_id } = message;
  if (tool) return <Tool title={text} {...{ tool, active }} />;
  if (run_id) return <RunLine command={text} runId={run_id} />;
  switch (kind) {
    case "brief":
    case "thought": {
      const brief = kind === "brief";
      const title = brief
        ? "The card, with its checks"
        : (text.trim().slice(0, 200).split("\n")[0]?.replaceAll("**", "") ?? "");
      return (
        <Fold summary={<Line icon={brief ? SquareKanban : Brain} text={title} />} className={row}>
          <p className={`wrap-anywhere whitespace-pre-wrap text-muted text-sm ${detail}`}>{text.trim()}</p>
        </Fold>
      );
    }
    case "owner":
      return (
        <p className="wrap-anywhere my-1.5 mr-1.5 ml-10 self-end whitespace-pre-wrap rounded-lg bg-accent-soft px-2.5 py-1.5">
          <span className="sr-only">You: </span>
          {text}
        </p>
      );
    case "agent":
      return (
        <div className="px-1.5 py-1.5">
          <Markdown text={text} />
        </div>
      );
    case "error": {
      const [sentence = "", ...printed] = text.split("\n");
      return (
        <div className="m-1.5">
          <Callout tone="danger">
            <Prose text={sentence} />
            {printed.length > 0 && <pre className="mt-1 whitespace-pre-wrap text-xs">{printed.join("\n")}</pre>}
          </Callout>
        </div>
      );
    }
    default:
      return <p className="wrap-anywhere px-1.5 py-1 text-faint text-sm">{text}</p>;
  }
});
