import { Plus, X } from "lucide-react";
import { type ChangeEvent, type ReactNode, useState } from "react";
import { Button, confirm, Field, IconButton, Input, Textarea } from "@/ui";
import { type Form, type FormErrors, type Item, newItem } from "./form";

/** What each part of the form is given. */
export interface Bound {
  form: Form;
  errors: FormErrors;
  change: (part: Partial<Form>) => void;
}

type FieldOf<T> = { [K in keyof Form]: T extends Form[K] ? K : never }[keyof Form];

interface TextProps extends Bound {
  field: FieldOf<string>;
  label: string;
  hint?: ReactNode;
  placeholder?: string;
  className?: string;
}

export function TextField({ form, errors, change, field, placeholder, ...rest }: TextProps) {
  return (
    <Field {...rest} error={errors[field]}>
      <Input
        mono
        placeholder={placeholder}
        value={form[field]}
        onChange={(event) => change({ [field]: event.target.value })}
      />
    </Field>
  );
}

interface ListProps extends Bound {
  field: FieldOf<Item[]>;
  label: string;
  noun: string;
  /** Examples of a name and a value. Without them, each row has only a value. */
  example?: [string, string];
}

export function ListField({ form, errors, change, field, label, noun, example }: ListProps) {
  const items = form[field];
  const [added, setAdded] = useState<number>();
  const add = () => {
    const item = newItem();
    change({ [field]: [...items, item] });
    setAdded(item.id);
  };
  const bind = (item: Item, part: "name" | "value") => ({
    mono: true,
    value: item[part],
    onChange: ({ target }: ChangeEvent<{ value: string }>) =>
      change({ [field]: items.map((other) => (other === item ? { ...item, [part]: target.value } : other)) }),
  });
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1 font-medium text-muted text-sm">{label}</legend>
      {items.map((item, index) => {
        // A one-line input would drop the line breaks of a saved value.
        const Value = item.value.includes("\n") ? Textarea : Input;
        return (
          <div key={item.id} className="flex gap-1">
            {example && (
              <Input
                {...bind(item, "name")}
                aria-label={`Name of ${noun} ${index + 1}`}
                autoFocus={item.id === added}
                placeholder={example[0]}
                className="w-1/3"
              />
            )}
            <Value
              {...bind(item, "value")}
              aria-label={`Value of ${noun} ${index + 1}`}
              autoFocus={item.id === added && !example}
              placeholder={example?.[1]}
              className="flex-1"
            />
            <IconButton
              icon={X}
              label={`Remove ${noun} ${index + 1}`}
              onClick={() => change({ [field]: items.filter((other) => other !== item) })}
            />
          </div>
        );
      })}
      {errors[field] && (
        <p role="alert" className="text-danger text-sm">
          {errors[field]}
        </p>
      )}
      <Button size="sm" variant="ghost" icon={Plus} className="-ml-2 self-start" data-repeats onClick={add}>
        Add {noun}
      </Button>
    </fieldset>
  );
}

/** Closes a dialog, but asks first if that would drop what was typed. */
export async function closeUnlessTyped(typed: boolean, close: () => void) {
  const question = { title: "Discard what you typed?", message: "It is not kept anywhere yet.", action: "Discard" };
  if (!typed || (await confirm({ ...question, danger: true }))) close();
}
