import type { ServerSpec, Transport } from "@/api";

/** A row of a list in the form. An argument has only a value. */
export interface Item {
  id: number;
  name: string;
  value: string;
  /** An argument that was saved empty is meant; one that was added and left blank is not. */
  saved?: boolean;
}

/** An entry as the form holds it: everything is text, and the fields of both transports are kept. */
export interface Form {
  name: string;
  transport: Transport;
  command: string;
  args: Item[];
  env: Item[];
  url: string;
  headers: Item[];
  cwd: string;
  envFile: string;
  forwardEnv: string;
  unsetEnv: string;
  headersHelper: string;
  clientId: string;
  clientSecret: string;
  callbackPort: string;
  scopes: string;
  timeout: string;
  startupTimeout: string;
  onlyAllowed: boolean;
  allowedTools: string;
  disallowedTools: string;
}

export type FormErrors = Partial<Record<keyof Form, string>>;

let lastId = 0;

export const newItem = (name = "", value = ""): Item => ({ id: ++lastId, name, value });

const itemsOf = (pairs: Record<string, string> = {}) => Object.entries(pairs).map((pair) => newItem(...pair));
const secondsOf = (ms?: number) => (ms ? String(ms / 1000) : "");

export function formOf(name: string, spec: ServerSpec): Form {
  return {
    name,
    transport: spec.transport,
    command: spec.command ?? "",
    args: (spec.args ?? []).map((arg) => ({ ...newItem("", arg), saved: arg === "" })),
    env: itemsOf(spec.env),
    url: spec.url ?? "",
    headers: itemsOf(spec.headers),
    cwd: spec.cwd ?? "",
    envFile: spec.env_file ?? "",
    forwardEnv: spec.forward_env?.join(", ") ?? "",
    unsetEnv: spec.unset_env?.join(", ") ?? "",
    headersHelper: spec.headers_helper ?? "",
    clientId: spec.oauth?.client_id ?? "",
    clientSecret: spec.oauth?.client_secret ?? "",
    callbackPort: String(spec.oauth?.callback_port || ""),
    scopes: spec.oauth?.scopes?.join(" ") ?? "",
    timeout: secondsOf(spec.timeout_ms),
    startupTimeout: secondsOf(spec.startup_timeout_ms),
    onlyAllowed: !!spec.allowed_tools,
    allowedTools: spec.allowed_tools?.join(", ") ?? "",
    disallowedTools: spec.disallowed_tools?.join(", ") ?? "",
  };
}

const text = (typed: string) => typed.trim() || undefined;
const some = <T>(list: T[]) => (list.length > 0 ? list : undefined);
const words = (typed: string) => typed.split(/[\s,]+/).filter(Boolean);
const milliseconds = (typed: string) => Math.round(Number(typed.replace(",", ".")) * 1000);
const filled = (items: Item[]) => items.filter(({ name, value }) => name.trim() || value);

function pairsOf(items: Item[]) {
  const entries = some(filled(items).map(({ name, value }) => [name.trim(), value]));
  return entries && Object.fromEntries(entries);
}

function connection(form: Form): Partial<ServerSpec> {
  if (form.transport === "stdio") {
    return {
      command: text(form.command),
      args: some(form.args.filter(({ value, saved }) => value || saved).map(({ value }) => value)),
      cwd: text(form.cwd),
      env: pairsOf(form.env),
      forward_env: some(words(form.forwardEnv)),
      unset_env: some(words(form.unsetEnv)),
    };
  }
  const oauth = {
    client_id: text(form.clientId),
    client_secret: text(form.clientSecret),
    callback_port: Number(form.callbackPort) || undefined,
    scopes: some(words(form.scopes)),
  };
  return {
    url: text(form.url),
    headers: pairsOf(form.headers),
    headers_helper: text(form.headersHelper),
    oauth: Object.values(oauth).some(Boolean) ? oauth : undefined,
  };
}

export function specOf(form: Form): ServerSpec {
  return {
    transport: form.transport,
    ...connection(form),
    env_file: text(form.envFile),
    timeout_ms: milliseconds(form.timeout) || undefined,
    startup_timeout_ms: milliseconds(form.startupTimeout) || undefined,
    allowed_tools: form.onlyAllowed ? words(form.allowedTools) : undefined,
    disallowed_tools: some(words(form.disallowedTools)),
  };
}

function pairsError(items: Item[], noun: string, valid: RegExp, fold = (name: string) => name) {
  const names = filled(items).map(({ name }) => name.trim());
  if (names.includes("")) return `Each ${noun} needs a name.`;
  const bad = names.find((name) => !valid.test(name));
  if (bad) return `“${bad}” cannot name a ${noun}. Put its value in the second box.`;
  const twice = names.find((name, index) => names.findIndex((other) => fold(other) === fold(name)) < index);
  return twice && `${twice} is given twice.`;
}

const MAX_TIMEOUT_MS = 2 ** 31 - 1;

function timeoutError(typed: string) {
  const ms = milliseconds(typed);
  return text(typed) && !(ms > 0 && ms <= MAX_TIMEOUT_MS) && "Give a number of seconds, such as 30.";
}

/** The faults that belong to one field. The backend judges the entry as a whole. */
export function errorsOf(form: Form, takenNames: string[]): FormErrors {
  const name = form.name.trim();
  const port = Number(form.callbackPort);
  const errors = {
    name: name ? takenNames.includes(name) && "Another server has this name." : "Give the server a name.",
    timeout: timeoutError(form.timeout),
    startupTimeout: timeoutError(form.startupTimeout),
    ...(form.transport === "stdio"
      ? {
          command: !text(form.command) && "Give the program to start.",
          env: pairsError(form.env, "variable", /^[^\s=]+$/),
        }
      : {
          url:
            !/^(https?:\/\/\S|[${])/i.test(form.url.trim()) && "Give an address that starts with https:// or http://.",
          headers: pairsError(form.headers, "header", /^[^\s:]+$/, (header) => header.toLowerCase()),
          callbackPort: !(Number.isInteger(port) && port >= 0 && port < 65536) && "Give a port from 1 to 65535.",
          clientId: text(form.clientSecret) && !text(form.clientId) && "A client secret needs its client ID.",
        }),
  };
  return Object.fromEntries(Object.entries(errors).filter(([, message]) => message));
}
