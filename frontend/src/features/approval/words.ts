import type { CallKind, ParkedRequest } from "@/api";

const wishes: Record<CallKind, string> = {
  command: "wants to run a command",
  action: "wants to run an action",
  tool: "wants to call a tool",
  permission: "asks for permission",
};

export const headline = ({ client, kind }: ParkedRequest) => `${client.slice(0, 60)} ${wishes[kind]}`;

export const subject = ({ command, tool, action }: ParkedRequest) => command || tool || action || "";
