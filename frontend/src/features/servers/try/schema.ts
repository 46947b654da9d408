// Turns a tool's JSON Schema into form fields, and what is typed there into arguments. A schema is another
// program's text: any part may be missing, of the wrong type or circular. What no control fits is typed as JSON.

import { ExactNumber, exactNumber, parseExact } from "./exactJson";

type Schema = Record<string, unknown>;

export interface SchemaField {
  /** Unique in the form. */
  id: string;
  name: string;
  kind: "string" | "number" | "integer" | "choice" | "lines" | "group" | "list" | "json";
  required: boolean;
  description?: string;
  /** The server's own default. An empty field is left out, so that it applies. */
  preset?: unknown;
  choices: unknown[];
  /** The members of a group, or of each item of a list. */
  fields: SchemaField[];
  minimum?: number;
  maximum?: number;
}

/** The text of each field by its id. A choice holds its index, and a list the keys of its items. */
export type Typed = Record<string, string>;

const MAX_DEPTH = 3;
const MAX_NESTED_FIELDS = 20;

export const isObject = (value: unknown): value is Schema =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
const objectOf = (value: unknown) => (isObject(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function numberOf(value: unknown) {
  if (value instanceof ExactNumber) return Number(value.text);
  return typeof value === "number" ? value : undefined;
}

/** Follows references, and unwraps "this or null", which is how many generators write an optional field. */
function resolve(node: unknown, root: Schema, hops = 8): Schema {
  const { $ref, ...schema } = objectOf(node);
  if (hops === 0) return {};
  if (typeof $ref === "string" && $ref.startsWith("#")) {
    const steps = $ref.split("/").slice(1);
    const target = steps.reduce((at, step) => objectOf(at[step.replaceAll("~1", "/").replaceAll("~0", "~")]), root);
    return { ...resolve(target, root, hops - 1), ...schema };
  }
  const variants = listOf(schema.anyOf ?? schema.oneOf ?? schema.allOf)
    .map(objectOf)
    .filter(({ type }) => type !== "null");
  if (variants.length === 1) return { ...resolve(variants[0], root, hops - 1), ...schema };
  const constants = variants.length > 1 && variants.every((variant) => "const" in variant);
  return constants ? { ...schema, enum: variants.map((variant) => variant.const) } : schema;
}

function typeOf(schema: Schema) {
  const types = [schema.type].flat().filter((type) => type !== "null");
  return types.length === 1 ? types[0] : undefined;
}

function choicesOf(schema: Schema) {
  if ("const" in schema) return [schema.const];
  return typeOf(schema) === "boolean" && !schema.enum ? [true, false] : listOf(schema.enum);
}

function kindOf(schema: Schema, root: Schema, depth: number): SchemaField["kind"] {
  const type = typeOf(schema);
  const item = type === "array" ? resolve(schema.items, root) : undefined;
  const members = Object.keys(objectOf((item ?? schema).properties)).length;
  if (choicesOf(schema).length > 0) return "choice";
  if (type === "string" || type === "number" || type === "integer") return type;
  if (item && typeOf(item) === "string") return "lines";
  if (members === 0 || members > MAX_NESTED_FIELDS || depth >= MAX_DEPTH) return "json";
  return item ? "list" : "group";
}

function membersOf(parent: Schema, root: Schema, path: string[]): SchemaField[] {
  return Object.entries(objectOf(parent.properties)).map(([name, node]) => {
    const schema = resolve(node, root);
    const here = [...path, name];
    const kind = kindOf(schema, root, here.length);
    const nested = kind === "list" ? resolve(schema.items, root) : kind === "group" && schema;
    return {
      id: JSON.stringify(here),
      name,
      kind,
      required: listOf(parent.required).includes(name),
      description: typeof schema.description === "string" ? schema.description : undefined,
      preset: schema.default ?? undefined,
      choices: choicesOf(schema),
      fields: nested ? membersOf(nested, root, here) : [],
      minimum: numberOf(schema.minimum),
      maximum: numberOf(schema.maximum),
    };
  });
}

export const fieldsOf = (schema: unknown) => membersOf(resolve(schema, objectOf(schema)), objectOf(schema), []);

/** A list's items, each with its own copy of the members. */
export function itemsOf(list: SchemaField, typed: Typed) {
  const copy = (fields: SchemaField[], key: string): SchemaField[] =>
    fields.map((field) => ({ ...field, id: `${key} ${field.id}`, fields: copy(field.fields, key) }));
  const keys = typed[list.id]?.split(" ").filter(Boolean) ?? [];
  return keys.map((key) => ({ key, fields: copy(list.fields, key) }));
}

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

function readNumber({ kind, minimum, maximum }: SchemaField, text: string): number | ExactNumber {
  const number = Number(text);
  if (!Number.isFinite(number)) throw new Error("Give a number, such as 2.5.");
  if (kind === "integer" && !Number.isInteger(number)) throw new Error("Give a whole number.");
  if (minimum !== undefined && number < minimum) throw new Error(`Give at least ${minimum}.`);
  if (maximum !== undefined && number > maximum) throw new Error(`Give at most ${maximum}.`);
  if (/^[+-]?\d+$/.test(text)) return exactNumber(String(BigInt(text)));
  if (Number.isSafeInteger(number) && kind === "integer") return number;
  if (JSON_NUMBER.test(text)) return exactNumber(text);
  // What is left is a spelling that JSON lacks, such as .5 or 0xff.
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) throw new Error("Write a number this large in plain digits.");
  return number;
}

function readValue(field: SchemaField, text: string): unknown {
  switch (field.kind) {
    case "string":
      return text;
    case "choice":
      return field.choices[Number(text)];
    case "lines":
      return text.split(/\r?\n/).filter((line) => line.trim());
    case "json":
      return parseExact(text);
    default:
      return readNumber(field, text.trim());
  }
}

function isFilled(field: SchemaField, typed: Typed): boolean {
  const text = typed[field.id] ?? "";
  if (field.kind === "group") return field.fields.some((member) => isFilled(member, typed));
  return (field.kind === "string" ? text : text.trim()) !== "";
}

/** The arguments that the form holds, and a message for each field that is at fault. */
export function argumentsOf(fields: SchemaField[], typed: Typed) {
  const errors: Record<string, string> = {};
  const readAll = (parent: { fields: SchemaField[] }) => Object.fromEntries(parent.fields.flatMap(read));
  const read = (field: SchemaField): [string, unknown][] => {
    const filled = isFilled(field, typed);
    if (!filled && !field.required) return [];
    if (field.kind === "group") return [[field.name, readAll(field)]];
    if (field.kind === "list") return [[field.name, itemsOf(field, typed).map(readAll)]];
    if (!filled && field.preset !== undefined) return [[field.name, field.preset]];
    try {
      if (!filled) throw new Error("This is required.");
      return [[field.name, readValue(field, typed[field.id] ?? "")]];
    } catch (error) {
      errors[field.id] = (error as Error).message;
      return [];
    }
  };
  return { values: readAll({ fields }), errors };
}
