import { ExactNumber, stringifyExact } from "./exactJson";
import { isObject, itemsOf, type SchemaField, type Typed } from "./schema";

const isLine = (value: unknown) => typeof value === "string" && value.trim() !== "" && !/[\r\n]/.test(value);

/** What to type into a field so that it gives this value, or undefined if nothing would. */
function textFor({ kind, choices }: SchemaField, value: unknown): string | undefined {
  switch (kind) {
    case "string":
      // An empty field means that the argument is left out, so it cannot stand for "".
      return typeof value === "string" && value !== "" ? value : undefined;
    case "choice": {
      const index = choices.map((choice) => stringifyExact(choice)).indexOf(stringifyExact(value));
      return index < 0 ? undefined : String(index);
    }
    case "lines":
      return Array.isArray(value) && value.length > 0 && value.every(isLine) ? value.join("\n") : undefined;
    case "json":
      return stringifyExact(value, 2);
    case "number":
    case "integer":
      return typeof value === "number" || value instanceof ExactNumber ? stringifyExact(value) : undefined;
    default:
      return undefined;
  }
}

/** Fills a form from arguments. `unfit` names the values that it has no way to hold, as in `items[0].size`. */
export function fillForm(fields: SchemaField[], values: Record<string, unknown>) {
  const typed: Typed = {};
  const unfit: string[] = [];

  const fillMembers = (members: SchemaField[], object: Record<string, unknown>, prefix: string) => {
    for (const [name, value] of Object.entries(object)) {
      const field = members.find((member) => member.name === name);
      const fits = field && fill(field, value, prefix + name);
      if (!fits) unfit.push(prefix + name);
    }
  };
  const fill = (field: SchemaField, value: unknown, path: string): boolean => {
    // The form leaves out an optional group or list that is empty.
    const wouldBeSent = (size: number) => size > 0 || field.required;
    if (field.kind === "group" && isObject(value)) {
      fillMembers(field.fields, value, `${path}.`);
      return wouldBeSent(Object.keys(value).length);
    }
    if (field.kind === "list" && Array.isArray(value) && value.every(isObject)) {
      typed[field.id] = value.map((_, index) => `filled${index}`).join(" ");
      for (const [index, item] of itemsOf(field, typed).entries()) {
        fillMembers(item.fields, value[index] ?? {}, `${path}[${index}].`);
      }
      return wouldBeSent(value.length);
    }
    const text = textFor(field, value);
    if (text !== undefined) typed[field.id] = text;
    return text !== undefined;
  };

  fillMembers(fields, values, "");
  return { typed, unfit };
}
