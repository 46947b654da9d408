import type { Action, InputKind } from "@/api";

/** An action as the editor's fields hold it. */
export interface ActionForm {
  name: string;
  description: string;
  mode: "shell" | "argv" | "mcp";
  command: string;
  /** One argument to a line. */
  argv: string;
  server: string;
  tool: string;
  arguments: string;
  inputs: InputForm[];
  toolbar: boolean;
  service: boolean;
  outside: boolean;
  shortcut: string;
  timeout: string;
  paths: string;
}

export interface InputForm {
  key: number;
  name: string;
  kind: InputKind;
  label: string;
  /** Separated by commas. */
  options: string;
  default: string;
}

export function toForm(action: Action): ActionForm {
  return {
    name: action.name,
    description: action.description,
    mode: action.kind === "mcp" ? "mcp" : action.argv?.length ? "argv" : "shell",
    command: action.kind === "mcp" ? "" : action.command,
    argv: action.argv?.join("\n") ?? "",
    server: action.server ?? "",
    tool: action.tool ?? "",
    arguments: action.arguments ? JSON.stringify(action.arguments, null, 2) : "",
    inputs: action.inputs.map(({ name, kind, label = "", options = [], default: preset = "" }, key) => ({
      key,
      name,
      kind,
      label,
      options: options.join(", "),
      default: preset,
    })),
    toolbar: !!action.toolbar,
    service: !!action.service,
    outside: !!action.outside,
    shortcut: action.shortcut ?? "",
    timeout: String(action.timeout_seconds || ""),
    paths: action.paths?.join("\n") ?? "",
  };
}

/** A list that was not edited stays as it was, since its text cannot express every item. */
function list(text: string, separator: string, original: string[] | undefined, parse = trimmed): string[] {
  return original && text === original.join(separator) ? original : parse(text.split(separator.trim() || separator));
}

const trimmed = (items: string[]) => items.map((item) => item.trim()).filter(Boolean);

function toolArguments(text: string): Record<string, unknown> | undefined {
  if (!text.trim()) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`The arguments are not valid JSON: ${(error as Error).message}`);
  }
  if (typeof value === "object" && value && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new Error('The arguments must be a JSON object, such as {"path": "README.md"}.');
}

/** Throws an error that is fit to show if the fields make no action. */
export function fromForm(form: ActionForm, original: Action): Action {
  const mcp = form.mode === "mcp";
  const service = form.service && !mcp;
  return {
    name: form.name.trim(),
    description: form.description.trim(),
    kind: mcp ? "mcp" : "command",
    command: form.mode === "shell" ? form.command.trim() : "",
    ...(form.mode === "argv" && { argv: list(form.argv, "\n", original.argv, (words) => words.filter(Boolean)) }),
    ...(mcp && { server: form.server.trim(), tool: form.tool.trim(), arguments: toolArguments(form.arguments) }),
    inputs: form.inputs.map(({ key, name, kind, label, options, default: preset }) => ({
      name: name.trim(),
      kind,
      label: label.trim() || undefined,
      options: kind === "choice" ? list(options, ", ", original.inputs[key]?.options) : undefined,
      default: preset || (original.inputs[key]?.default === "" ? "" : undefined),
    })),
    toolbar: form.toolbar,
    service,
    ...(form.outside && !mcp && { outside: true }),
    shortcut: form.shortcut,
    timeout_seconds: service ? 0 : Number(form.timeout),
    paths: list(form.paths, "\n", original.paths),
  };
}
