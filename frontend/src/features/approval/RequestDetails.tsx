import type { ReactNode } from "react";
import type { ParkedRequest } from "@/api";
import { NeedName } from "@/features/sandbox";
import { plural } from "@/lib/format";
import { FileDiffs, MarkedCommand, Sentence, VisibleText } from "@/ui";
import { subject } from "./words";

export function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="flex gap-3">
      <dt className="w-24 shrink-0 text-faint">{name}</dt>
      <dd className="wrap-anywhere min-w-0 flex-1">{children}</dd>
    </div>
  );
}

const Code = ({ text }: { text: string }) => (
  <code className="text-sm">
    <VisibleText text={text} />
  </code>
);

const startAtTop = (element: HTMLElement | null) => element?.parentElement?.scrollTo(0, 0);

/** A tool's arguments. An edit is shown as its diffs, with the text that they were made from a press away. */
function Arguments({ request: { arguments: text, edits, cwd } }: { request: ParkedRequest }) {
  if (!text) return null;
  const asText = (
    <pre className="wrap-anywhere whitespace-pre-wrap border-t px-3 py-2.5 text-sm [tab-size:4]">
      <VisibleText text={text} markBreaks={false} keepTabs={!!edits} />
    </pre>
  );
  if (!edits) return asText;
  // Such a patch stands for a file that was too large to compare.
  const incomplete = edits.some(({ patch }) => !patch.startsWith("@@ "));
  return (
    <>
      <div className="flex flex-col gap-2 border-t px-3 py-2.5">
        <FileDiffs edits={edits} dir={cwd} />
      </div>
      <details open={incomplete}>
        <summary className="cursor-default select-none border-t px-3 py-1 text-muted text-sm">
          The whole request
        </summary>
        {asText}
      </details>
    </>
  );
}

/** What is asked for, whole, and why it was parked. */
export function RequestDetails({ request }: { request: ParkedRequest }) {
  const { verdict, reason, action, cwd, project } = request;
  const text = subject(request);
  // The marks are a help only: what is shown is always the very text that would run.
  const marks = verdict.segments.map((segment) => segment.text).join("") === text;
  const lines = text.split("\n").length;
  const inputs = Object.entries(request.inputs ?? {});
  return (
    <>
      <figure ref={startAtTop} aria-label="What would run" className="rounded-lg border bg-sunken">
        {(lines > 6 || text.length > 600) && (
          <figcaption className="border-b px-3 py-1 font-medium text-muted text-sm">
            {plural(lines, "line")}, {plural(text.length, "character")}. Read it to the end.
          </figcaption>
        )}
        <pre className="wrap-anywhere whitespace-pre-wrap px-3 py-2.5 leading-6">
          <MarkedCommand tone="needs" segments={marks ? verdict.segments : [{ text }]} />
        </pre>
        <Arguments request={request} />
      </figure>
      <dl className="flex flex-col gap-1.5">
        {request.needs && (
          <Fact name="Asks to">
            {request.needs.map((need) => (
              <NeedName key={JSON.stringify(need)} need={need} />
            ))}
          </Fact>
        )}
        {verdict.sandbox === "partly" && (
          <Fact name="Sandbox">
            Only what needs your credentials or daemons leaves it, with all your rights. That part cannot be undone.
          </Fact>
        )}
        {verdict.sandbox === "outside" && request.for_run && (
          <Fact name="Sandbox">
            A confined run waits to start this outside, with all your rights. That cannot be undone.
          </Fact>
        )}
        {verdict.sandbox === "inside" && (
          <Fact name="Sandbox">
            {request.for_run ? "The command is running in it, and waits for your answer." : "The command runs in it."}
          </Fact>
        )}
        {action && (
          <Fact name="Action">
            <VisibleText text={action} />
          </Fact>
        )}
        {request.tool && request.tool !== text && (
          <Fact name="Tool">
            <Code text={request.tool} />
          </Fact>
        )}
        {inputs.length > 0 && (
          <Fact name="Inputs">
            {inputs.map(([name, value]) => (
              <p key={name}>
                <Code text={`${name} = ${value}`} />
              </p>
            ))}
          </Fact>
        )}
        {verdict.programs.length > 0 && (
          <Fact name={verdict.programs.length > 1 ? "Programs" : "Program"}>
            {verdict.programs.map(({ name, path }) => (
              <p key={name}>
                <Code text={path || name} /> {!path && <span className="text-muted">is not found</span>}
              </p>
            ))}
          </Fact>
        )}
        {cwd && cwd !== project && (
          <Fact name="Runs in">
            <Code text={cwd} />
          </Fact>
        )}
        {verdict.reason && (
          <Fact name="Why it asks">
            <Sentence text={verdict.reason} />
          </Fact>
        )}
        {reason && (
          <Fact name="Agent's claim">
            <q className="text-muted">
              <VisibleText text={reason.length > 1000 ? `${reason.slice(0, 1000)}…` : reason} />
            </q>
          </Fact>
        )}
      </dl>
    </>
  );
}
