import { Bot, Hand, LoaderCircle, type LucideIcon } from "lucide-react";
import { type TerminalAgent, type TerminalState, useOp } from "@/api";
import type { Tone } from "@/ui";

export const looks: Record<TerminalState, { word: string; icon: LucideIcon; tone: Tone }> = {
  working: { word: "Working", icon: LoaderCircle, tone: "accent" },
  idle: { word: "Idle", icon: Bot, tone: "neutral" },
  waiting: { word: "Waiting", icon: Hand, tone: "needs" },
};

const none: TerminalAgent[] = [];

/** The agents in the owner's terminals, in all projects. */
export const useTerminalAgents = () => useOp("terminals.list", {}).data ?? none;

/** An agent that waits for one of Runboard's requests is left out, since that request is counted by itself. */
export const asksInTerminal = (agent: TerminalAgent) => agent.state === "waiting" && !agent.request;

/** Counts the agents by state, the most urgent first, as in "1 waiting · 2 working". */
export function summary(agents: TerminalAgent[]) {
  return (["waiting", "working", "idle"] as const)
    .map((state) => ({ state, count: agents.filter((agent) => agent.state === state).length }))
    .filter(({ count }) => count > 0)
    .map(({ state, count }) => `${count} ${state}`)
    .join(" · ");
}
