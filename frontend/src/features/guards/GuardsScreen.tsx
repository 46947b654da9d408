import { CircleCheck, Hand, Pencil, Pin, Plus, ShieldBan, Trash2 } from "lucide-react";
import { useState } from "react";
import { type GuardEntry, useOp, useOpMutation } from "@/api";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { navigate } from "@/lib/route";
import { Badge, Button, confirm, EmptyState, IconButton, Loading, Page, Section, StateLabel, VisibleText } from "@/ui";
import { GuardDialog } from "./GuardDialog";
import { GuardHelp } from "./GuardHelp";

function State({ state }: Pick<GuardEntry, "state">) {
  if (state === "active") {
    return (
      <StateLabel tone="ok" icon={CircleCheck} className="px-2 text-sm">
        Active
      </StateLabel>
    );
  }
  const held = state === "held";
  return (
    <Button size="sm" variant="needs" icon={held ? Pin : Hand} onClick={() => navigate({ screen: "review" })}>
      {held ? "Left the file, still runs" : "Not accepted"}
    </Button>
  );
}

function GuardRow({ entry: { guard, global, state }, onEdit }: { entry: GuardEntry; onEdit: () => void }) {
  const project = useProject();
  const { name, command, timeout_seconds: seconds } = guard;
  const remove = useOpMutation("guards.delete");
  const ask = async () => {
    const message = `Calls in ${global ? "all projects" : "this project"} will no longer pass through it. Its script stays.`;
    if (await confirm({ title: `Delete ${name}?`, message, action: "Delete", danger: true })) {
      remove.mutate({ project, name, global });
    }
  };
  return (
    <li aria-label={name} className="flex items-center gap-3 py-2 pr-2 pl-3">
      <ShieldBan className="text-muted" />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <span className="truncate font-medium">
            <VisibleText text={name} />
          </span>
          {global && <Badge>All projects</Badge>}
          {!!seconds && <Badge>{seconds} s</Badge>}
        </div>
        <code title={command} className="block truncate text-faint text-sm">
          <VisibleText text={command} />
        </code>
      </div>
      <State state={state} />
      <div className="flex gap-1">
        <IconButton size="sm" icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
        <IconButton size="sm" icon={Trash2} label={`Delete ${name}`} onClick={ask} />
      </div>
    </li>
  );
}

export default function GuardsScreen() {
  const { data, error } = useOp("guards.list", { project: useProject() });
  const [dialog, setDialog] = useState<{ entry?: GuardEntry }>();
  const add = () => setDialog({});
  useHotkey("c", add, { label: "Add a guard", group: "Guards" });
  return (
    <Page
      title="Guards"
      description="Scripts that see every command and tool call, and can refuse it."
      actions={
        <Button icon={Plus} onClick={add}>
          Add guard
        </Button>
      }
    >
      {!data && <Loading error={error} />}
      {data?.guards.length === 0 && (
        <div className="flex rounded-lg border border-dashed">
          <EmptyState icon={ShieldBan} title="No guards yet">
            Use one for what a rule cannot say, such as “never touch production”. Save the script below, then add it as
            a guard.
          </EmptyState>
        </div>
      )}
      {!!data?.guards.length && (
        <Section title="In the order they run">
          <ol className="divide-y rounded-lg border">
            {data.guards.map((entry) => (
              <GuardRow key={JSON.stringify(entry)} entry={entry} onEdit={() => setDialog({ entry })} />
            ))}
          </ol>
        </Section>
      )}
      <GuardHelp />
      {dialog && <GuardDialog {...dialog} onClose={() => setDialog(undefined)} />}
    </Page>
  );
}
