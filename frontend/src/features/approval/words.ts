import type { CallKind, ParkedRequest } from "@/api";

const wishes: Record<CallKind, string> = {
  command: "wants to run a command",
  action: "wants to run an action",
  tool: "wants to call a tool",
  permission: "asks for permission",
  connection: "wants to connect to",
};

export const headline = ({ client, kind, need = "" }: ParkedRequest) =>
  `${client.slice(0, 60)} ${wishes[kind]}${kind === "connection" ? ` ${need}` : ""}`;

export const subject = ({ command, tool, action }: ParkedRequest) => command || tool || action || "";
