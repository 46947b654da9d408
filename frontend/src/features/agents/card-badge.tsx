import { Bot, GitBranch, GitMerge } from "lucide-react";
import { type Card, useOp } from "@/api";
import { Badge } from "@/ui";
import { looks } from "./state";

/** Every card shares the same queries. */
export default function AgentBadge({ project, card }: { project: string; card: Card }) {
  const agent = useOp("conversations.states", { project }).data?.[card.key];
  const tree = useOp("worktrees.list", { project }).data?.[card.key];
  const requests = useOp("requests.pending", {}).data;
  // The card's first line says "Needs you" itself for a question or a request.
  const said = agent?.state === "needs_you" && (card.needs_human || requests?.some(({ card: id }) => id === card.id));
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
