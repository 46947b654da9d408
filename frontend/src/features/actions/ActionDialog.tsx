import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import { type Action, call, useOp } from "@/api";
import { chordOf, hasModifier, keyCaps } from "@/lib/keys";
import { useProject } from "@/lib/project";
import { Button, Callout, Checkbox, Dialog, ErrorNote, Field, Input, Segmented, Textarea } from "@/ui";
import { type ActionForm, fromForm, toForm } from "./form";
import { InputsEditor } from "./InputsEditor";
import { shortcutFault } from "./shortcuts";

const modes: { id: ActionForm["mode"]; title: string }[] = [
  { id: "shell", title: "Shell line" },
  { id: "argv", title: "Program and arguments" },
  { id: "mcp", title: "MCP tool" },
];

const placeholders = "{name} is filled with an input; {card.id}, {card.title} and {card.path} with the card.";

type TextField = { [K in keyof ActionForm]: string extends ActionForm[K] ? K : never }[keyof ActionForm];

interface Props {
  action: Action;
  /** The name of the action that it replaces. */
  replace?: string;
  onClose: () => void;
}

export function ActionDialog({ action, replace, onClose }: Props) {
  const project = useProject();
  const [form, setForm] = useState(() => toForm(action));
  const edit = (change: Partial<ActionForm>) => setForm({ ...form, ...change });
  const bind = (field: TextField) => ({
    value: form[field],
    onChange: (event: { target: { value: string } }) => edit({ [field]: event.target.value }),
  });
  const save = useMutation({
    mutationFn: async () => call("actions.save", { project, action: fromForm(form, action), replace }),
    onSuccess: onClose,
    meta: { quiet: true },
  });
  const entries = useOp("actions.list", { project }).data?.actions ?? [];
  const others = entries.map((entry) => entry.action).filter(({ name }) => name !== replace);
  // Why the keys that were pressed last were not taken.
  const [refusal, setRefusal] = useState<string>();
  const record = (event: KeyboardEvent) => {
    const chord = chordOf(event);
    const clears = chord === "backspace" || chord === "delete";
    if (!clears && !hasModifier(chord)) return;
    event.preventDefault();
    const shortcut = clears ? "" : chord;
    const fault = shortcutFault(shortcut, others);
    setRefusal(fault);
    if (!fault) edit({ shortcut });
  };
  const mcp = form.mode === "mcp";

  return (
    <Dialog
      size="lg"
      title={replace ? `Edit ${replace}` : "New action"}
      onClose={onClose}
      onSubmit={save.mutate}
      footer={
        <>
          <div className="min-w-0 flex-1">
            <ErrorNote error={save.error} />
          </div>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" keys="mod+enter" busy={save.isPending}>
            Save action
          </Button>
        </>
      }
    >
      {action.unsupported && <Callout>{action.unsupported}</Callout>}
      <div className="grid grid-cols-[200px_1fr] gap-3">
        <Field label="Name">
          <Input required placeholder="test" spellCheck={false} {...bind("name")} />
        </Field>
        <Field label="Description">
          <Input placeholder="Tells agents when to use it" {...bind("description")} />
        </Field>
      </div>
      <Segmented label="What it runs" options={modes} value={form.mode} onChange={(mode) => edit({ mode })} />
      {form.mode === "shell" && (
        <Field label="Command" hint={placeholders}>
          <Textarea mono required rows={2} placeholder="npm test" {...bind("command")} />
        </Field>
      )}
      {form.mode === "argv" && (
        <Field label="The program, then one argument to a line" hint={placeholders}>
          <Textarea mono required rows={4} placeholder={"go\ntest\n./..."} {...bind("argv")} />
        </Field>
      )}
      {mcp && (
        <div className="grid grid-cols-[200px_1fr] gap-3">
          <Field label="Server">
            <Input mono required {...bind("server")} />
          </Field>
          <Field label="Tool">
            <Input mono required {...bind("tool")} />
          </Field>
          <Field label="Arguments, as JSON" hint={placeholders} className="col-span-2">
            <Textarea mono rows={4} placeholder="{}" {...bind("arguments")} />
          </Field>
        </div>
      )}
      <InputsEditor inputs={form.inputs} onChange={(inputs) => edit({ inputs })} />
      <div className="grid grid-cols-2 gap-x-3 gap-y-4 border-t pt-4">
        <Field
          label="Shortcut"
          hint="Press the keys. Backspace clears them."
          error={refusal ?? shortcutFault(form.shortcut, others)}
        >
          <Input
            readOnly
            placeholder="None"
            value={form.shortcut && keyCaps(form.shortcut).join(" ")}
            onKeyDown={record}
          />
        </Field>
        <Field label="Time limit in seconds" hint="Empty uses the limit in Settings.">
          <Input type="number" min={1} disabled={form.service && !mcp} {...bind("timeout")} />
        </Field>
        <Field label="Files that its proof depends on" hint="One glob to a line. Empty means every file.">
          <Textarea mono rows={2} placeholder="src/**" {...bind("paths")} />
        </Field>
        <div className="flex flex-col gap-2">
          <Checkbox label="Show in the toolbar" checked={form.toolbar} onChange={(toolbar) => edit({ toolbar })} />
          {!mcp && (
            <Checkbox
              label="Service"
              hint="Keeps running, as one instance shared with agents."
              checked={form.service}
              onChange={(service) => edit({ service })}
            />
          )}
          {!mcp && (
            <Checkbox
              label="Outside the sandbox"
              hint="Runs with all your rights and credentials."
              checked={form.outside}
              onChange={(outside) => edit({ outside })}
            />
          )}
        </div>
      </div>
    </Dialog>
  );
}
