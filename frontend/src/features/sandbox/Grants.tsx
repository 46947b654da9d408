import { Plus, Trash2 } from "lucide-react";
import { type FormEvent, useState } from "react";
import { type Grant, type NeedKind, useOpMutation } from "@/api";
import { Ago, Badge, Button, Checkbox, ErrorNote, IconButton, Input, Section, VisibleText } from "@/ui";
import { needKinds } from "./NeedName";

const groups: { title: string; kinds: NeedKind[] }[] = [
  { title: "Hosts", kinds: ["host", "address"] },
  { title: "Your own ports", kinds: ["port"] },
  { title: "Folders to write in", kinds: ["folder"] },
  { title: "Sign-ins", kinds: ["sign-in"] },
  { title: "Lines that run outside the sandbox", kinds: ["outside"] },
];

function GrantRow({ project, grant: { need, everywhere, kept_at } }: { project: string; grant: Grant }) {
  const remove = useOpMutation("sandbox.remove");
  const Icon = needKinds[need.kind].icon;
  return (
    <li className="flex items-center gap-3 py-1.5 pr-2 pl-3">
      <Icon className="text-muted" />
      <code className="wrap-anywhere min-w-0 flex-1 text-sm">
        <VisibleText text={need.name} />
      </code>
      {need.kind === "address" && <Badge>Private address</Badge>}
      {everywhere && <Badge>All projects</Badge>}
      <span className="text-faint text-sm">
        <Ago time={kept_at} />
      </span>
      <IconButton
        size="sm"
        icon={Trash2}
        label={`Remove ${need.name.slice(0, 80)}`}
        busy={remove.isPending}
        onClick={() => remove.mutate({ project, need, everywhere })}
      />
    </li>
  );
}

function AddGrant({ project }: { project: string }) {
  const [name, setName] = useState("");
  const [everywhere, setEverywhere] = useState(false);
  const keep = useOpMutation("sandbox.keep", { quiet: true, onSuccess: () => setName("") });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    // The server tells the kind from the name.
    keep.mutate({ project, everywhere, need: { kind: "" as NeedKind, name } });
  };
  return (
    <form onSubmit={submit} className="flex flex-col gap-2">
      <div className="flex items-center gap-3">
        <Input
          mono
          aria-label="Host, port or folder to allow"
          placeholder="example.com, localhost:5432 or ~/shared"
          className="flex-1"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <Checkbox label="In all projects" checked={everywhere} onChange={setEverywhere} />
        <Button type="submit" icon={Plus} disabled={!name.trim()} busy={keep.isPending}>
          Allow
        </Button>
      </div>
      <ErrorNote error={keep.error} />
    </form>
  );
}

/** What confined runs may have beyond the sandbox, by kind. */
export function Grants({ project, grants }: { project: string; grants: Grant[] }) {
  return (
    <Section
      title="Also allowed"
      description="What you have allowed for good. A command asks before it gets anything else."
    >
      <AddGrant project={project} />
      {groups.map(({ title, kinds }) => {
        const own = grants.filter((grant) => kinds.includes(grant.need.kind));
        if (own.length === 0) return null;
        return (
          <div key={title}>
            <h4 className="mb-1 font-medium text-muted text-sm">{title}</h4>
            <ul aria-label={title} className="divide-y rounded-lg border">
              {own.map((grant) => (
                <GrantRow key={JSON.stringify(grant)} project={project} grant={grant} />
              ))}
            </ul>
          </div>
        );
      })}
    </Section>
  );
}
