import { CircleAlert, CircleCheck, RotateCw } from "lucide-react";
import { Fragment, useState } from "react";
import { type Sandbox, useOp, useOpMutation } from "@/api";
import { Row, Rows } from "@/features/settings";
import { useProject } from "@/lib/project";
import { Button, Loading, Page, Section, StateLabel, Switch } from "@/ui";
import { Grants } from "./Grants";
import { Fault } from "./Offer";
import { TurnOnDialog } from "./TurnOnDialog";

const terms = {
  Writes: "The working tree, its git data, the temporary folder, and its own copy of your tools' caches.",
  Reads: "Everything else, except your keys, tokens, browser profiles, sockets and Runboard's data.",
  Localhost: "Its working tree's own. A server that it starts is forwarded to you.",
  Network: "Only the hosts that you allow. A connection to another waits while you are asked.",
};

function Switches({ project, sandbox }: { project: string; sandbox: Sandbox }) {
  const set = useOpMutation("sandbox.set");
  const test = useOpMutation("sandbox.test");
  const [choosing, setChoosing] = useState(false);
  const { enabled, available } = sandbox;
  // With no grant yet, the first commands would each ask for a registry, so those are offered with the switch.
  const turn = (on: boolean) =>
    on && sandbox.grants.every((grant) => grant.everywhere) ? setChoosing(true) : set.mutate({ project, enabled: on });
  return (
    <>
      <Rows>
        <Row
          title="Confine this project's commands"
          hint={
            enabled && available
              ? "Commands run without asking, unless a deny rule, an ask rule or a guard says otherwise."
              : "Commands that no rule covers ask you first, and whatever runs has all your rights."
          }
        >
          <Switch hideLabel label="Sandbox" checked={enabled} disabled={!enabled && !available} onChange={turn} />
        </Row>
        <Row
          title="Self-test"
          hint={
            available ? "A write outside the project and a connection out both failed." : <Fault sandbox={sandbox} />
          }
        >
          <StateLabel tone={available ? "ok" : "danger"} icon={available ? CircleCheck : CircleAlert} className="mr-2">
            {available ? "Passed" : "Failed"}
          </StateLabel>
          <Button size="sm" icon={RotateCw} busy={test.isPending} onClick={() => test.mutate({ project })}>
            Test again
          </Button>
        </Row>
      </Rows>
      {choosing && <TurnOnDialog project={project} onClose={() => setChoosing(false)} />}
    </>
  );
}

export default function SandboxScreen() {
  const project = useProject();
  const { data: sandbox, error } = useOp("sandbox.status", { project });
  return (
    <Page
      title="Sandbox"
      description="Ordinary work runs unasked, cannot reach past its project, and can be taken back."
    >
      {!sandbox && <Loading error={error} label="Testing the sandbox" />}
      {sandbox && <Switches project={project} sandbox={sandbox} />}
      {sandbox && <Grants project={project} grants={sandbox.grants} />}
      <Section title="What a confined command has">
        <dl className="grid grid-cols-[6rem_1fr] gap-x-3 gap-y-1.5">
          {Object.entries(terms).map(([name, text]) => (
            <Fragment key={name}>
              <dt className="text-faint">{name}</dt>
              <dd className="text-muted">{text}</dd>
            </Fragment>
          ))}
        </dl>
      </Section>
    </Page>
  );
}
