import { Bot, GitBranch, GitMerge } from "lucide-react";
import type { Card, CardAgent, ParkedRequest, Worktree } from "@/api";
import { Badge } from "@/ui";
import { looks } from "./state";

interface Props {
  card: Card;
  agent?: CardAgent;
  tree?: Worktree;
  /** The parked requests of the card's project. */
  requests: ParkedRequest[];
}

export function AgentBadge({ card, agent, tree, requests }: Props) {
  // The card's first line says "Needs you" itself for a question or a request.
  const said = agent?.state === "needs_you" && (card.needs_human || requests.some(({ card: id }) => id === card.id));
  const look = said ? ({ word: "Waiting", tone: "neutral" } as const) : agent?.state && looks[agent.state];
  const Branch = tree?.merged ? GitMerge : GitBranch;
  return (
    <>
      {agent && look && (
        <Badge tone={look.tone} icon={Bot}>
          <span className="sr-only">{agent.agent}: </span>
          {look.word}
        </Badge>
      )}
      {tree?.branch && (
        <Branch role="img" aria-label={tree.merged ? "Landed" : "In a worktree"} className="mx-0.5 size-3 text-faint" />
      )}
    </>
  );
}
