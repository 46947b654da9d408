import { useMutation } from "@tanstack/react-query";
import { FolderOpen, Play } from "lucide-react";
import { type ChangeEvent, useState } from "react";
import type { Input as ActionInput } from "@/api";
import { PathPicker } from "@/features/projects";
import { Button, Callout, Dialog, Field, IconButton, Input, Select, VisibleText, WhenLoaded } from "@/ui";
import type { InputRequest } from "./press";

const firstValue = ({ default: preset, kind, options }: ActionInput) =>
  preset ?? (kind === "color" ? "#000000" : (options?.[0] ?? ""));

interface ControlProps {
  input: ActionInput;
  value: string;
  onChange: (value: string) => void;
  onBrowse: () => void;
}

function Control({ input, value, onChange, onBrowse }: ControlProps) {
  const bound = { value, onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value) };
  switch (input.kind) {
    case "choice":
      return (
        <Select {...bound}>
          {input.options?.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </Select>
      );
    case "number":
      return <Input {...bound} type="number" step="any" required />;
    case "color":
      return (
        <div className="flex gap-2">
          <Input {...bound} mono required className="flex-1" />
          <input
            type="color"
            aria-label="Pick a colour"
            className="size-7"
            onChange={bound.onChange}
            value={/^#[\da-f]{6}$/i.test(value) ? value : "#000000"}
          />
        </div>
      );
    case "file":
    case "folder":
      return (
        <div className="flex gap-2">
          <Input {...bound} mono required className="flex-1" placeholder={`A ${input.kind} in the project`} />
          <IconButton variant="secondary" icon={FolderOpen} label={`Choose a ${input.kind}`} onClick={onBrowse} />
        </div>
      );
    default:
      return <Input {...bound} />;
  }
}

export default function InputDialog({ project, action, submit, cancel }: InputRequest) {
  const [values, setValues] = useState(() =>
    Object.fromEntries(action.inputs.map((input) => [input.name, firstValue(input)])),
  );
  const [browsing, setBrowsing] = useState<ActionInput>();
  const set = (name: string, value: string) => setValues({ ...values, [name]: value });
  const run = useMutation({ mutationFn: submit, meta: { quiet: true } });
  const relative = (path: string) =>
    path.startsWith(project) ? path.slice(project.length).replace(/^[\\/]|[\\/]$/g, "") || "." : path;
  return (
    <>
      <Dialog
        size="sm"
        title={`Run ${action.name}`}
        description={action.description}
        onClose={cancel}
        onSubmit={() => run.isPending || run.mutate(values)}
        footer={
          <>
            <Button onClick={cancel}>Cancel</Button>
            <Button type="submit" variant="primary" icon={Play} busy={run.isPending}>
              Run
            </Button>
          </>
        }
      >
        {action.command && (
          <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 text-muted text-sm">
            <VisibleText text={action.command} />
          </pre>
        )}
        {action.inputs.map((input) => (
          <Field key={input.name} label={input.label || input.name}>
            <Control
              input={input}
              value={values[input.name] ?? ""}
              onChange={(value) => set(input.name, value)}
              onBrowse={() => setBrowsing(input)}
            />
          </Field>
        ))}
        {run.error && <Callout tone="danger">{run.error.message}</Callout>}
      </Dialog>
      {browsing && (
        <WhenLoaded>
          <PathPicker
            title={`Choose a ${browsing.kind}`}
            action="Choose"
            within={project}
            files={browsing.kind === "file"}
            onPick={(path) => set(browsing.name, relative(path))}
            onClose={() => setBrowsing(undefined)}
          />
        </WhenLoaded>
      )}
    </>
  );
}
