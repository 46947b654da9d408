import type { Connection, ConnectOptions } from "@/api";

/** Gating is the default for a new connection. One that exists keeps its choices. */
export function firstOptions({ options, managed, can_gate_shell }: Connection): ConnectOptions {
  return managed ? options : { ...options, gate_shell: can_gate_shell };
}
