import { createStore } from "@/lib/store";
import { bridge } from "./desktop";
import type { Code, ErrorBody, Operations } from "./types.gen";

export type Op = keyof Operations;
export type OpInput<O extends Op> = Operations[O]["input"];
export type OpOutput<O extends Op> = Operations[O]["output"];

export class ApiError extends Error {
  readonly code: Code;

  constructor({ code, message }: ErrorBody) {
    super(message);
    this.code = code;
  }
}

export const isCode = (error: unknown, code: Code) => error instanceof ApiError && error.code === code;

export const connection = createStore<"connected" | "disconnected" | "signed-out">("connected");

/** Moves the sign-in key out of the address, and reports whether there was one. */
export function adoptKey(): boolean {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return false;
  localStorage.setItem("key", key);
  history.replaceState(null, "", location.pathname);
  return true;
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { Authorization: `Bearer ${localStorage.getItem("key") ?? ""}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { ...init, headers });
  if (response.status === 401) connection.set("signed-out");
  return response;
}

async function send(op: Op, body: string): Promise<{ result?: unknown; error?: ErrorBody }> {
  try {
    return bridge ? await bridge.Call(op, body) : await (await request(op, { method: "POST", body })).json();
  } catch {
    return { error: { code: "unavailable", message: "Runboard did not answer. Check that it is still running." } };
  }
}

/** Performs an operation, or throws an ApiError whose message is fit to show. */
export async function call<O extends Op>(op: O, input: OpInput<O>): Promise<OpOutput<O>> {
  const { result, error } = await send(op, JSON.stringify(input));
  if (error) throw new ApiError(error);
  return result as OpOutput<O>;
}
