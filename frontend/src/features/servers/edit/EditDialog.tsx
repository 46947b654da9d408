import { useEffect, useRef, useState } from "react";
import { type ServerEdit, type ServerPreview, type Transport, useOpMutation } from "@/api";
import { useProject } from "@/lib/project";
import { Button, Dialog, ErrorNote, Segmented } from "@/ui";
import { changeDraft, keyOf, type Row, stage, unstage } from "../draft";
import { holdsToken } from "../labels";
import { closeUnlessTyped, ListField, TextField } from "./controls";
import { DestinationPicker } from "./DestinationPicker";
import { errorsOf, type Form, formOf, specOf } from "./form";
import { MoreOptions } from "./MoreOptions";
import { PreviewNotes } from "./PreviewNotes";
import { usePreview } from "./usePreview";

interface Props {
  /** Absent for a new server. */
  row?: Row;
  rows: Row[];
  onStaged: (key: string) => void;
  onClose: () => void;
}

const transports: { id: Transport; title: string }[] = [
  { id: "stdio", title: "Local command" },
  { id: "http", title: "HTTP" },
  { id: "sse", title: "SSE" },
];

export function EditDialog({ row, rows, onStaged, onClose }: Props) {
  const project = useProject();
  const [first] = useState(() => formOf(row?.name ?? "", row?.spec ?? { transport: "stdio" }));
  const [form, setForm] = useState(first);
  const pending = row?.edit?.spec && row.edit;
  const [chosen, setChosen] = useState(pending ? pending.destination : row?.server?.origin.destination);
  const [attempts, setAttempts] = useState(0);

  const taken = rows.filter(({ key }) => key !== row?.key).flatMap(({ key, name }) => [key, name]);
  const errors = errorsOf(form, taken);
  const complete = Object.keys(errors).length === 0;
  const edit: ServerEdit = {
    kind: "put",
    name: form.name.trim(),
    spec: { ...specOf(form), disabled: row?.edit?.kind === "remove" ? row.spec.disabled : row && !row.enabled },
    replace: pending ? pending.replace : row?.key,
    destination: chosen,
  };
  const preview = usePreview(complete ? [edit] : []);
  // Until the owner chooses, the backend does: it knows whether the entry needs the keychain.
  const destinationAfter = (plan?: ServerPreview) =>
    chosen ?? plan?.files[0]?.destination ?? (row ? "private" : "project");

  const check = useOpMutation("servers.preview", { quiet: true });
  const keep = (plan: ServerPreview) => {
    const changes = plan.files.length + plan.secrets.length > 0;
    changeDraft(project, (edits) => {
      const others = unstage(edits, row?.key);
      return changes ? stage(others, { ...edit, destination: destinationAfter(plan) }) : others;
    });
    onStaged(keyOf(edit));
  };
  const submit = () => {
    setAttempts(attempts + 1);
    if (complete) check.mutate({ project, edits: [edit] }, { onSuccess: keep });
  };

  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (attempts > 0) top.current?.closest("form")?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [attempts]);

  const change = (part: Partial<Form>) => {
    check.reset();
    setForm({ ...form, ...part });
  };
  const bound = { form, change, errors: attempts > 0 ? errors : {} };
  const foreign = row?.server && !row.server.origin.destination && row.server.origin;
  const cancel = () => closeUnlessTyped(form !== first, onClose);
  return (
    <Dialog
      size="lg"
      title={row ? `Edit ${row.name}` : "Add a server"}
      description={foreign && `${foreign.file} belongs to another tool and stays as it is. You are editing a copy.`}
      onClose={cancel}
      onSubmit={submit}
      footer={
        <>
          <div className="mr-auto min-w-0 text-faint text-sm">
            {check.error ? <ErrorNote error={check.error} /> : "You see a diff before anything is written."}
          </div>
          <Button onClick={cancel}>Cancel</Button>
          <Button type="submit" variant="primary" busy={check.isPending}>
            {row ? "Apply" : "Add"}
          </Button>
        </>
      }
    >
      <div ref={top} className="flex items-start gap-3">
        <TextField {...bound} field="name" label="Name" placeholder="github" className="flex-1" />
        <div className="flex flex-col gap-1">
          <span className="font-medium text-muted text-sm">Transport</span>
          <Segmented
            label="Transport"
            options={transports}
            value={form.transport}
            onChange={(transport) => change({ transport })}
          />
        </div>
      </div>
      {form.transport === "stdio" ? (
        <>
          <TextField
            {...bound}
            field="command"
            label="Command"
            placeholder="npx -y @modelcontextprotocol/server-filesystem ."
            hint="A program, or a command line, which is saved as a program and its arguments. It starts without a shell, and with a minimal environment."
          />
          <ListField {...bound} field="args" label="Arguments" noun="argument" />
          <ListField
            {...bound}
            field="env"
            label="Environment"
            noun="variable"
            example={["API_KEY", `A value, a token or \${NAME}`]}
          />
        </>
      ) : (
        <>
          <TextField
            {...bound}
            field="url"
            label="URL"
            placeholder={`https://example.com/${form.transport === "sse" ? "sse" : "mcp"}`}
            hint="If the server uses OAuth, you sign in after saving."
          />
          <ListField
            {...bound}
            field="headers"
            label="Headers"
            noun="header"
            example={["Authorization", `Bearer, then a token or \${NAME}`]}
          />
        </>
      )}
      {holdsToken(specOf(form)) && (
        <p className="text-faint text-sm">
          [secret] stands for the saved token. Leave it to keep that token, or type a new one.
        </p>
      )}
      <MoreOptions {...bound} />
      <DestinationPicker value={destinationAfter(preview)} onChange={setChosen} />
      {preview && <PreviewNotes preview={preview} />}
    </Dialog>
  );
}
