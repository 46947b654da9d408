import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Connection, call, useOp } from "@/api";
import { ConnectFoundDialog } from "@/features/connect";
import { SandboxOffer, useSandboxOffer } from "@/features/sandbox";
import { baseName, listed, plural } from "@/lib/format";
import { Button, Dialog, ErrorNote, Loading, ProblemList, toast } from "@/ui";
import { AgentChoice, canBeConnected } from "./AgentChoice";
import { CheckChoice } from "./CheckChoice";
import { Choice } from "./Choice";
import type { SetupView } from "./open";
import { RuleChoice } from "./RuleChoice";
import { useSelection } from "./selection";

interface Props {
  project: string;
  view: SetupView;
  onClose: () => void;
}

/** Sets a project up in two steps: a few choices, and then the diffs for the agents that were ticked. */
export default function SetupDialog(props: Props) {
  const [agents, setAgents] = useState<Connection[]>();
  if (agents) return <ConnectFoundDialog project={props.project} agents={agents} onClose={props.onClose} />;
  return <Choices {...props} onDone={(ticked) => (ticked.length > 0 ? setAgents(ticked) : props.onClose())} />;
}

function Choices({ project, view, onClose, onDone }: Props & { onDone: (agents: Connection[]) => void }) {
  const suggested = useOp("projects.suggest", { project }, { fresh: true });
  const known = useOp("connect.list", view === "plain" ? { project } : null, { fresh: true });
  const sandbox = useSandboxOffer(project);
  // Everything appears at once, so that nothing is agreed to unseen, and nothing moves under the pointer.
  const setup = sandbox.loading || known.isLoading ? undefined : suggested.data;
  const actions = useSelection(
    setup?.actions ?? [],
    ({ action }) => action.name,
    ({ recommended }) => recommended,
  );
  const rules = useSelection(
    setup?.rules ?? [],
    ({ decision, pattern }) => `${decision} ${pattern}`,
    () => true,
  );
  // An editor is on many machines whose owners use no agent in it, so only terminal agents start ticked.
  const agents = useSelection(
    known.data?.filter(canBeConnected) ?? [],
    ({ agent }) => agent,
    ({ shell_switch }) => !!shell_switch,
  );
  const added = [
    ...(actions.ticked.length > 0 ? [plural(actions.ticked.length, "action")] : []),
    ...(rules.ticked.length > 0 ? [plural(rules.ticked.length, "rule")] : []),
  ];

  const save = useMutation({
    async mutationFn() {
      const now = sandbox.choice && (await call("sandbox.set", sandbox.choice));
      // If the self-test has just failed, the dialog stays, and shows the cause.
      if (now?.enabled !== sandbox.choice?.enabled) return;
      if (added.length > 0) {
        await call("projects.init", {
          project,
          actions: actions.ticked.map(({ action }) => action),
          rules: rules.ticked,
        });
      }
      const news = `${now?.enabled ? "The sandbox is on. " : ""}${added.length > 0 ? `Added ${listed(added)}.` : ""}`;
      if (news) toast(news.trim());
      onDone(agents.ticked);
    },
    meta: { quiet: true },
  });
  const ready = !!setup && (added.length > 0 || agents.ticked.length > 0 || !!sandbox.choice);

  return (
    <Dialog
      size="lg"
      title={`Set up ${baseName(project)}`}
      description="You can change all of this later. Checks and rules are saved in the project, under .agent/."
      onClose={onClose}
      onSubmit={() => ready && !save.isPending && save.mutate()}
      footer={
        <>
          <Button onClick={onClose}>Not now</Button>
          <Button type="submit" variant="primary" keys="mod+enter" disabled={!ready} busy={save.isPending}>
            Set up
          </Button>
        </>
      }
    >
      {!setup && <Loading error={suggested.error} label="Looking at the project" />}
      <ErrorNote error={save.error ?? known.error} />
      {setup && <ProblemList problems={setup.problems} />}
      {setup && (
        <div className="divide-y">
          {sandbox.sandbox && (
            <Choice title="Sandbox">
              <SandboxOffer offer={sandbox} />
            </Choice>
          )}
          <CheckChoice actions={actions} unfolded={view === "lists"} />
          {known.data && <AgentChoice known={known.data} agents={agents} />}
          <RuleChoice rules={rules} unfolded={view === "lists"} />
        </div>
      )}
    </Dialog>
  );
}
