import { Eye, EyeOff } from "lucide-react";
import { type ClipboardEvent, useState } from "react";
import { type Secret, type SecretUse, useOp, useOpMutation } from "@/api";
import { useProject } from "@/lib/project";
import { Button, Dialog, ErrorNote, Field, IconButton, Input, Segmented, Select, Textarea, toast } from "@/ui";

interface Props {
  /** A secret that a server asks for. */
  wanted?: SecretUse;
  /** A stored secret, to give a new value. */
  stored?: Secret;
  onClose: () => void;
}

const scopes = [
  { id: "project", title: "This project" },
  { id: "all", title: "All projects" },
];

function ValueInput({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const [visible, setVisible] = useState(false);
  // A one-line input drops line breaks, which would ruin a key in PEM form.
  const keepLines = (event: ClipboardEvent) => {
    const pasted = event.clipboardData.getData("text");
    if (!pasted.trim().includes("\n")) return;
    event.preventDefault();
    onChange(pasted);
  };
  const bound = { mono: true, required: true, value, className: "flex-1" };
  if (value.includes("\n")) return <Textarea {...bound} autoFocus onChange={(event) => onChange(event.target.value)} />;
  return (
    <div className="flex gap-1">
      <Input
        {...bound}
        type={visible ? "text" : "password"}
        onPaste={keepLines}
        onChange={(event) => onChange(event.target.value)}
      />
      <IconButton
        icon={visible ? EyeOff : Eye}
        label={visible ? "Hide what I type" : "Show what I type"}
        onClick={() => setVisible(!visible)}
      />
    </div>
  );
}

export function SecretDialog({ wanted, stored, onClose }: Props) {
  const root = useProject();
  const fixedName = stored?.name ?? wanted?.name;
  const [typedName, setName] = useState("");
  const [value, setValue] = useState(wanted?.options?.[0] ?? "");
  const [scope, setScope] = useState(stored && !stored.project ? "all" : "project");
  const name = fixedName ?? typedName.trim();
  const project = scope === "project" ? root : undefined;
  const secrets = useOp("secrets.list", { project: root }).data;
  const save = useOpMutation("secrets.set", {
    quiet: true,
    onSuccess: () => {
      toast(`${name} is in the keychain.`);
      onClose();
    },
  });
  const exists = secrets?.some((secret) => secret.name === name && !secret.project === !project);
  return (
    <Dialog
      size="sm"
      title={fixedName ? `${stored ? "Replace" : "Set"} ${fixedName}` : "Add a secret"}
      description={
        wanted?.description ?? "It goes to your keychain, and is masked in output unless it is short or a plain word."
      }
      onClose={onClose}
      onSubmit={() => save.mutate({ project, name, value: value.includes("\n") ? value : value.trim() })}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            {exists ? "Replace" : "Store"}
          </Button>
        </>
      }
    >
      {!fixedName && (
        <Field
          label="Name"
          hint={
            exists
              ? "This name is stored already. Its value will be replaced."
              : `Refer to it as \${${name || "NAME"}}.`
          }
        >
          <Input
            mono
            required
            placeholder="GITHUB_TOKEN"
            value={typedName}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
      )}
      <Field label="Value">
        {wanted?.options?.length ? (
          <Select value={value} onChange={(event) => setValue(event.target.value)}>
            {[...new Set(wanted.options)].map((option) => (
              <option key={option}>{option}</option>
            ))}
          </Select>
        ) : (
          <ValueInput value={value} onChange={setValue} />
        )}
      </Field>
      {!stored && (
        <div className="flex items-center justify-between">
          <span className="font-medium text-muted text-sm">Use it in</span>
          <Segmented label="Use it in" options={scopes} value={scope} onChange={setScope} />
        </div>
      )}
      <ErrorNote error={save.error} />
    </Dialog>
  );
}
