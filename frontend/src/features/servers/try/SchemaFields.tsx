import type { ChangeEvent } from "react";
import { Field, Input, Select, Textarea } from "@/ui";
import type { SchemaField, Typed } from "./schema";

interface Props {
  fields: SchemaField[];
  typed: Typed;
  errors: Record<string, string>;
  onChange: (typed: Typed) => void;
}

const shown = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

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
  return <Textarea mono rows={rows} placeholder={placeholder} {...bound} />;
}

export function SchemaFields({ fields, ...form }: Props) {
  const { typed, errors, onChange } = form;
  return fields.map((field) => {
    const label = field.required ? field.name : `${field.name} (optional)`;
    return field.kind === "group" ? (
      <fieldset key={field.id} className="flex min-w-0 flex-col gap-3 rounded-md border px-3 pt-1 pb-3">
        <legend className="px-1 font-medium text-muted text-sm">{label}</legend>
        {field.description && <p className="text-faint text-sm">{field.description}</p>}
        <SchemaFields fields={field.fields} {...form} />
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
