import { CircleCheck, CircleX, Play, SquareTerminal } from "lucide-react";
import { useMemo, useState } from "react";
import { type ServerTool, useOpMutation } from "@/api";
import { formatDuration } from "@/lib/format";
import { useProject } from "@/lib/project";
import { openLog } from "@/lib/route";
import { Button, Callout, CodeEditor, Dialog, ErrorNote, Segmented, StateLabel, VisibleText } from "@/ui";
import { Calling } from "./Calling";
import { parseExact, stringifyExact } from "./exactJson";
import { fillForm } from "./fillForm";
import { ResultView } from "./ResultView";
import { SchemaFields } from "./SchemaFields";
import { argumentsOf, fieldsOf, isObject, type Typed } from "./schema";

type View = "form" | "json" | "schema";

const views: { id: View; title: string }[] = [
  { id: "form", title: "Form" },
  { id: "json", title: "JSON" },
  { id: "schema", title: "Schema" },
];

function parseArguments(json: string) {
  try {
    const values = parseExact(json);
    return isObject(values) ? values : new Error("The arguments must be one JSON object.");
  } catch (error) {
    return error as Error;
  }
}

/** Stands in for the form while the JSON holds something that the form would lose. */
function KeptJson({ unfit, onDiscard }: { unfit?: string[]; onDiscard: () => void }) {
  return (
    <Callout>
      <p>
        {unfit
          ? `The form cannot hold ${unfit.map((path) => `"${path}"`).join(", ")} as you wrote it. Your JSON is kept, and a call sends it.`
          : "The form cannot read your JSON. It is kept, so that you can correct it."}
      </p>
      <Button size="sm" className="mt-2" onClick={onDiscard}>
        {unfit ? "Use the form without that" : "Discard the JSON"}
      </Button>
    </Callout>
  );
}

export function TryDialog({ server, tool, onClose }: { server: string; tool: ServerTool; onClose: () => void }) {
  const project = useProject();
  const schema = useMemo(() => parseExact(tool.input_schema_json ?? "{}"), [tool]);
  const fields = useMemo(() => fieldsOf(schema), [schema]);
  const [view, setView] = useState<View>("form");
  const [typed, setTyped] = useState<Typed>({});
  // JSON that was edited by hand is what a call sends, until the form has taken it over.
  const [json, setJson] = useState<string>();
  const [tried, setTried] = useState(false);
  const call = useOpMutation("servers.tryTool", { quiet: true });

  const { values, errors } = argumentsOf(fields, typed);
  const shownJson = json ?? stringifyExact(values, 2);
  const given = parseArguments(shownJson);
  const filled = given instanceof Error ? undefined : fillForm(fields, given);
  const showsForm = view === "form" && json === undefined;
  const moveJsonToForm = () => {
    if (filled) setTyped(filled.typed);
    setJson(undefined);
  };
  const changeView = (next: View) => {
    if (next === "form" && json !== undefined && filled?.unfit.length === 0) moveJsonToForm();
    setView(next);
  };
  const submit = () => {
    setTried(true);
    if (view === "schema") return changeView("form");
    if (call.isPending || given instanceof Error || (showsForm && Object.keys(errors).length > 0)) return;
    call.mutate({ project, server, tool: tool.name, arguments: {}, arguments_json: shownJson });
  };
  const result = call.data;
  const showLog = (runId: string) => {
    onClose();
    openLog(runId);
  };
  return (
    <Dialog
      size="xl"
      title={<VisibleText text={tool.name} />}
      description={
        <>
          Agents call it <code className="text-sm">{tool.shared_name}</code>
        </>
      }
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <p className="mr-auto text-faint text-sm">This is a real call. Guards apply, and it is logged.</p>
          <Button onClick={onClose}>Close</Button>
          <Button type="submit" variant="primary" icon={Play} keys="mod+enter" busy={call.isPending}>
            Call tool
          </Button>
        </>
      }
    >
      {tool.description && (
        <p className="wrap-anywhere whitespace-pre-wrap text-muted">
          <VisibleText text={tool.description} />
        </p>
      )}
      <div className="grid min-h-56 grid-cols-2 border-t pt-4">
        <section aria-label="Arguments" className="flex min-w-0 flex-col gap-3 border-r pr-5">
          <div className="flex items-center justify-between">
            <h3 className="font-medium">Arguments</h3>
            <Segmented label="View" options={views} value={view} onChange={changeView} />
          </div>
          {showsForm && <SchemaFields fields={fields} typed={typed} errors={tried ? errors : {}} onChange={setTyped} />}
          {showsForm && fields.length === 0 && <p className="text-muted">Its schema names no arguments.</p>}
          {view === "form" && !showsForm && <KeptJson unfit={filled?.unfit} onDiscard={moveJsonToForm} />}
          {view === "json" && (
            <CodeEditor
              label="Arguments as JSON"
              language="json"
              className="h-56"
              value={shownJson}
              onChange={setJson}
              onSave={submit}
            />
          )}
          {view === "schema" && (
            <CodeEditor label="Schema" language="json" className="h-72" value={stringifyExact(schema, 2)} />
          )}
          {given instanceof Error && <ErrorNote error={given} />}
        </section>
        <section aria-label="Result" className="sticky top-0 flex min-w-0 flex-col gap-3 self-start pl-5">
          <div className="flex h-7 items-center gap-3">
            <h3 className="font-medium">Result</h3>
            <span role="status" className="flex-1 text-sm">
              {result && (
                <StateLabel tone={result.is_error ? "danger" : "ok"} icon={result.is_error ? CircleX : CircleCheck}>
                  {result.is_error ? "Failed" : "Answered"} in {formatDuration(result.duration_ms)}
                </StateLabel>
              )}
            </span>
            {result?.run_id && (
              <Button size="sm" variant="ghost" icon={SquareTerminal} onClick={() => showLog(result.run_id)}>
                Log
              </Button>
            )}
          </div>
          {call.isIdle && <p className="text-faint">Call the tool to see what an agent would get.</p>}
          {call.isPending && <Calling tool={tool} since={call.submittedAt} />}
          <ErrorNote error={call.error} />
          {result && <ResultView key={result.run_id} result={result} />}
        </section>
      </div>
    </Dialog>
  );
}
