import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type Connection, type ConnectPreview, call } from "@/api";
import { listed, plural } from "@/lib/format";
import { Button, Dialog, ErrorNote, Loading } from "@/ui";
import { firstOptions } from "./options";
import { Preview } from "./Preview";

interface Plan {
  agent: Connection;
  /** Missing if this agent cannot be connected, and error then says why. */
  preview?: ConnectPreview;
  error?: Error;
}

const inputFor = (project: string, agent: Connection) => ({
  project,
  agent: agent.agent,
  options: firstOptions(agent),
});

function planFor(project: string, agent: Connection): Promise<Plan> {
  return call("connect.preview", inputFor(project, agent)).then(
    (preview) => ({ agent, preview }),
    (error: Error) => ({ agent, error }),
  );
}

function AgentPlan({ plan: { agent, preview, error } }: { plan: Plan }) {
  const effect = firstOptions(agent).gate_shell
    ? "It gets Runboard's tools, and its own shell goes through the gate."
    : "It gets Runboard's tools.";
  return (
    <section aria-label={agent.title} className="flex flex-col gap-3">
      <p>
        <b className="font-semibold">{agent.title}. </b>
        {preview ? `${effect} This changes ${plural(preview.files.length, "file")}.` : "It cannot be connected now."}
      </p>
      <ErrorNote error={error} />
      {preview && <Preview preview={preview} />}
    </section>
  );
}

interface Props {
  project: string;
  agents: Connection[];
  onClose: () => void;
}

/** Connects several agents with the usual options. What it writes is what its diffs showed. */
export function ConnectFoundDialog({ project, agents, onClose }: Props) {
  const [waiting, setWaiting] = useState(agents);
  const plans = useQuery({
    queryKey: ["connect.preview", { project }, waiting.map(({ agent }) => agent)],
    queryFn: () => Promise.all(waiting.map((agent) => planFor(project, agent))),
    gcTime: 0,
  });
  const possible = plans.data?.filter((plan) => plan.preview) ?? [];
  const apply = useMutation({
    async mutationFn() {
      const done: Connection[] = [];
      try {
        for (const { agent, preview } of possible) {
          await call("connect.apply", { ...inputFor(project, agent), digest: preview?.digest });
          done.push(agent);
        }
      } catch (failure) {
        // A file may have changed since its diff was drawn, so those that are left are compared again.
        if (done.length > 0) setWaiting(waiting.filter((agent) => !done.includes(agent)));
        else void plans.refetch();
        throw failure;
      }
    },
    onSuccess: onClose,
    meta: { quiet: true },
  });
  const ready = possible.length > 0 && !plans.isFetching;
  return (
    <Dialog
      size="lg"
      focus="dialog"
      title={`Connect ${listed(waiting.map(({ title }) => title))}`}
      description="This is all that will be written. The rest of each file is kept, and Settings, Connect takes it back."
      onClose={onClose}
      onSubmit={() => ready && !apply.isPending && apply.mutate()}
      footer={
        <>
          <Button onClick={onClose}>Not now</Button>
          <Button type="submit" variant="primary" keys="mod+enter" disabled={!ready} busy={apply.isPending}>
            Connect
          </Button>
        </>
      }
    >
      <ErrorNote error={apply.error} />
      {!plans.data && <Loading label="Comparing" />}
      {plans.data?.map((plan) => (
        <AgentPlan key={plan.agent.agent} plan={plan} />
      ))}
    </Dialog>
  );
}
