import { Check, Container } from "lucide-react";
import { type Block, type Need, type Run, useOp, useOpMutation } from "@/api";
import { Button, Callout, confirm, StateLabel, VisibleText } from "@/ui";
import { NeedName } from "./NeedName";

const isSame = (one: Need, other: Need) => one.kind === other.kind && one.name === other.name;

/** The list comes from what the run printed, so a click must never hand over all the owner's rights by itself. */
const confirmOutside = () =>
  confirm({
    title: "Always run this very line outside the sandbox?",
    message:
      "It will have all your rights and credentials, whatever the project's files make it do, and cannot be undone.",
    action: "Allow outside",
    danger: true,
  });

function BlockRow({ project, block: { need, evidence } }: { project: string; block: Block }) {
  const grants = useOp("sandbox.status", { project }).data?.grants;
  const keep = useOpMutation("sandbox.keep");
  const allow = async () => {
    if (need.kind !== "outside" || (await confirmOutside())) keep.mutate({ project, need });
  };
  return (
    <li className="flex items-center gap-3">
      <div className="min-w-0 flex-1">
        <NeedName need={need} />
        {evidence && (
          <code title={evidence} className="ml-5 block truncate text-muted text-xs">
            <VisibleText text={evidence} />
          </code>
        )}
      </div>
      {grants?.some((grant) => isSame(grant.need, need)) ? (
        <StateLabel tone="ok" icon={Check} className="h-6 text-sm">
          Allowed from the next run
        </StateLabel>
      ) : (
        <Button size="sm" busy={keep.isPending} onClick={allow}>
          {need.kind === "outside" ? "Allow…" : "Allow in this project"}
        </Button>
      )}
    </li>
  );
}

/** What the sandbox seems to have refused a run, each with a button that allows it. */
export function Blocked({ run: { project, blocked } }: { run: Run }) {
  if (!blocked?.length) return null;
  return (
    <Callout banner icon={Container}>
      <p className="font-medium">The sandbox seems to have blocked this run's attempt to:</p>
      <ul aria-label="Blocked by the sandbox" className="mt-1 flex max-h-28 flex-col gap-1 overflow-y-auto">
        {blocked.map((block) => (
          <BlockRow key={JSON.stringify(block.need)} project={project} block={block} />
        ))}
      </ul>
    </Callout>
  );
}
