import { SquareTerminal } from "lucide-react";
import type { TerminalAgent } from "@/api";
import { baseName } from "@/lib/format";
import { Ago, Badge, StateLabel, VisibleText } from "@/ui";
import { looks } from "./state";

const whereabouts = (agent: TerminalAgent) => [baseName(agent.project), agent.card].filter(Boolean).join(" · ");

/** For a card's tile. Its first line already says "Needs you" in amber, so a waiting agent is plain here. */
export function TerminalBadges({ agents }: { agents: TerminalAgent[] }) {
  return agents.map(({ id, name, state }) => (
    <Badge key={id} icon={SquareTerminal} tone={state === "working" ? "accent" : "neutral"}>
      {name} · {looks[state].word}
    </Badge>
  ));
}

/** For the top bar. */
export function TerminalList({ agents }: { agents: TerminalAgent[] }) {
  return (
    <ul aria-label="Agents in terminals" className="mb-2 flex flex-col gap-2 empty:hidden">
      {agents.map((agent) => {
        const { word, icon, tone } = looks[agent.state];
        return (
          <li key={agent.id} className="flex items-center gap-2">
            <span className="shrink-0 font-medium">{agent.name}</span>
            <span className="flex-1 truncate text-muted">{whereabouts(agent)}</span>
            <StateLabel icon={icon} tone={tone} className="text-sm">
              {word}
            </StateLabel>
          </li>
        );
      })}
    </ul>
  );
}

/** For the inbox. It is no button, because the answer can only be given in the agent's terminal. */
export function TerminalItem({ agent, markClass }: { agent: TerminalAgent; markClass: string }) {
  return (
    <li className="flex items-center gap-3 px-3 py-2.5">
      <SquareTerminal className={markClass} />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{agent.name} waits in its terminal</span>
        <span className="block truncate text-muted text-sm">
          <VisibleText text={[whereabouts(agent), agent.asks].filter(Boolean).join(" · ")} />
        </span>
      </span>
      <span className="text-faint text-sm">
        <Ago time={agent.since} />
      </span>
    </li>
  );
}
