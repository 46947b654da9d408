import { CircleCheck, SquareTerminal, X } from "lucide-react";
import type { ReactNode } from "react";
import { type AwaitedAgent, type FirstCommand, type Project, useOp, useOpMutation } from "@/api";
import { listed } from "@/lib/format";
import { navigate, openLog } from "@/lib/route";
import { Button, Callout, IconButton, Sentence, VisibleText } from "@/ui";

const SHOWN_CHARACTERS = 80;

function NextStep({ agents, project, dismiss }: { agents: AwaitedAgent[]; project: Project; dismiss: ReactNode }) {
  const names = agents.map(({ title, command }) => (command ? `\`${command}\`` : title));
  const actions = (
    <>
      <Button size="sm" variant="ghost" onClick={() => navigate({ screen: "connect" })}>
        Check the connection
      </Button>
      {dismiss}
    </>
  );
  return (
    <Callout banner tone="accent" icon={SquareTerminal} actions={actions}>
      <b className="font-semibold">Next: </b>
      <Sentence text={`start ${listed(names, "or")} in`} /> <span title={project.root}>{project.name}</span>, or restart
      it there, and ask it to run the tests. <span className="text-muted">Waiting for its first command…</span>
    </Callout>
  );
}

function Arrived({ first: { agent, run }, dismiss }: { first: FirstCommand; dismiss: ReactNode }) {
  const line = run.command.length > SHOWN_CHARACTERS ? `${run.command.slice(0, SHOWN_CHARACTERS)}…` : run.command;
  const actions = (
    <>
      <Button size="sm" onClick={() => openLog(run.run_id)}>
        Show the run
      </Button>
      {dismiss}
    </>
  );
  return (
    <Callout banner tone="ok" icon={CircleCheck} actions={actions}>
      <b className="font-semibold">{agent.title} is connected. </b>
      Its first command came through the gate{run.sandbox === "inside" ? ", into the sandbox" : ""}:{" "}
      <code className="text-sm">
        <VisibleText text={line} />
      </code>
    </Callout>
  );
}

/** After an agent is connected, says what to do next, and then that its first command has come through the gate. */
export function FirstCommandBanner({ project }: { project: Project }) {
  const input = { project: project.root };
  const agents = useOp("connect.awaited", input).data ?? [];
  // This one is read again after every run, so it is not asked while nobody is awaited.
  const arrived = useOp("connect.firstCommands", agents.length > 0 ? input : null, { fresh: true }).data;
  const stop = useOpMutation("connect.stopAwaiting");
  if (agents.length === 0 || !arrived) return null;
  const dismiss = <IconButton size="sm" icon={X} label="Dismiss" onClick={() => stop.mutate(input)} />;
  const latest = arrived.reduce<FirstCommand | undefined>(
    (one, other) => (one && Date.parse(one.run.created_at) > Date.parse(other.run.created_at) ? one : other),
    undefined,
  );
  return latest ? <Arrived first={latest} dismiss={dismiss} /> : <NextStep {...{ agents, project, dismiss }} />;
}
