import { Bot, GitBranch, GitMerge } from "lucide-react";
import type { Card } from "@/api";
import { useFacts } from "@/features/board/context";
import { Badge } from "@/ui";
import { looks } from "./state";

export function AgentBadge({ card }: { card: Card }) {
  const { agents, worktrees, requests } = useFacts();
  const agent = agents?.[card.key];
  const tree = worktrees?.[card.key];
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
        <Branch role="img" aria-label={tree.merged ? "Merged" : "In a worktree"} className="mx-0.5 size-3 text-faint" />
      )}
    </>
  );
}
