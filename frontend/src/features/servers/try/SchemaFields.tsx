import { Plus, X } from "lucide-react";
import type { ChangeEvent } from "react";
import { Button, Field, IconButton, Input, Select, Textarea } from "@/ui";
import { stringifyExact } from "./exactJson";
import { itemsOf, type SchemaField, type Typed } from "./schema";

interface Props {
  fields: SchemaField[];
  typed: Typed;
  errors: Record<string, string>;
  onChange: (typed: Typed) => void;
}

const shown = (value: unknown) => (typeof value === "string" ? value : stringifyExact(value));

const examples: Partial<Record<SchemaField["kind"], string>> = {
  number: "A number",
  integer: "A whole number",
  lines: "One on each line",
  json: "JSON",
};

function Control({ field, text, onChange }: { field: SchemaField; text: string; onChange: (text: string) => void }) {
  const { kind, preset, choices, required } = field;
  const bound = {
    value: text,
    "aria-required": required,
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value),
  };
  const placeholder = preset === undefined ? examples[kind] : `Default: ${shown(preset)}`;
  if (kind === "choice") {
    return (
      <Select {...bound}>
        <option value="">{placeholder ?? (required ? "Choose…" : "Not set")}</option>
        {choices.map((choice, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a schema may repeat a choice
          <option key={index} value={index}>
            {shown(choice)}
          </option>
        ))}
      </Select>
    );
  }
  if (kind === "number" || kind === "integer") return <Input mono placeholder={placeholder} {...bound} />;
  // Any string may need line breaks, so it grows with them.
  const rows = Math.min(10, Math.max(kind === "string" ? 1 : 3, text.split("\n").length));
  return <Textarea mono className="resize-none!" rows={rows} placeholder={placeholder} {...bound} />;
}

let lastKey = 0;

function Items({ list, ...form }: Omit<Props, "fields"> & { list: SchemaField }) {
  const items = itemsOf(list, form.typed);
  const keys = items.map(({ key }) => key);
  const keep = (kept: string[]) => form.onChange({ ...form.typed, [list.id]: kept.join(" ") });
  return (
    <>
      {items.map(({ key, fields }, index) => (
        <div key={key} className="flex items-start gap-1 border-b pb-3">
          <div className="flex min-w-0 flex-1 flex-col gap-3">
            <SchemaFields fields={fields} {...form} />
          </div>
          <IconButton
            size="sm"
            icon={X}
            label={`Remove item ${index + 1} of ${list.name}`}
            onClick={() => keep(keys.filter((other) => other !== key))}
          />
        </div>
      ))}
      <Button
        size="sm"
        variant="ghost"
        icon={Plus}
        className="-my-1 -ml-2 self-start"
        onClick={() => keep([...keys, String(++lastKey)])}
      >
        Add an item
      </Button>
    </>
  );
}

export function SchemaFields({ fields, ...form }: Props) {
  const { typed, errors, onChange } = form;
  return fields.map((field) => {
    const label = field.required ? field.name : `${field.name} (optional)`;
    return field.fields.length > 0 ? (
      <fieldset key={field.id} className="wrap-anywhere flex min-w-0 flex-col gap-3 rounded-md border px-3 pt-1 pb-3">
        <legend className="-ml-1 px-1 font-medium text-muted text-sm">{label}</legend>
        {field.description && <p className="text-faint text-sm">{field.description}</p>}
        {field.kind === "list" ? <Items list={field} {...form} /> : <SchemaFields fields={field.fields} {...form} />}
      </fieldset>
    ) : (
      <Field key={field.id} label={label} hint={field.description} error={errors[field.id]} className="wrap-anywhere">
        <Control
          field={field}
          text={typed[field.id] ?? ""}
          onChange={(text) => onChange({ ...typed, [field.id]: text })}
        />
      </Field>
    );
  });
}
