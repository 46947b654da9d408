import { Plus, X } from "lucide-react";
import type { InputKind } from "@/api";
import { Button, IconButton, Input, Select } from "@/ui";
import type { InputForm } from "./form";

const kinds: Record<InputKind, string> = {
  text: "Text",
  number: "Number",
  choice: "Choice",
  color: "Colour",
  file: "File",
  folder: "Folder",
};

export function InputsEditor({ inputs, onChange }: { inputs: InputForm[]; onChange: (inputs: InputForm[]) => void }) {
  const add = () =>
    onChange([...inputs, { key: -performance.now(), name: "", kind: "text", label: "", options: "", default: "" }]);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center gap-2">
        <h3 className="font-medium text-muted text-sm">Inputs</h3>
        <p className="flex-1 text-faint text-sm">Asked for before each run. A value is always data, never shell.</p>
        <Button size="sm" variant="ghost" icon={Plus} onClick={add}>
          Add input
        </Button>
      </div>
      {inputs.map((input, index) => {
        const bind = (field: Exclude<keyof InputForm, "key">, title: string) => ({
          "aria-label": `${title} of input ${index + 1}`,
          value: input[field],
          onChange: (event: { target: { value: string } }) =>
            onChange(inputs.with(index, { ...input, [field]: event.target.value })),
        });
        return (
          <div key={input.key} className="grid grid-cols-[1fr_100px_1fr_1fr_auto] gap-2">
            <Input mono required placeholder="name" autoFocus={input.key < 0} {...bind("name", "Name")} />
            <Select {...bind("kind", "Kind")}>
              {Object.entries(kinds).map(([kind, title]) => (
                <option key={kind} value={kind}>
                  {title}
                </option>
              ))}
            </Select>
            <Input placeholder="Label" {...bind("label", "Label")} />
            <Input placeholder="Default" {...bind("default", "Default")} />
            <IconButton
              icon={X}
              label={`Remove input ${index + 1}`}
              onClick={() => onChange(inputs.toSpliced(index, 1))}
            />
            {input.kind === "choice" && (
              <Input
                required
                className="col-span-3 col-start-2"
                placeholder="Options, separated by commas"
                {...bind("options", "Options")}
              />
            )}
          </div>
        );
      })}
    </div>
  );
}
