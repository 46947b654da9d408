import { Bot, GitBranch, GitMerge } from "lucide-react";
import { type Card, useOp } from "@/api";
import { Badge } from "@/ui";
import { looks } from "./state";

/** Every card shares the same two queries. */
export default function AgentBadge({ project, card }: { project: string; card: Card }) {
  const agent = useOp("conversations.states", { project }).data?.[card.key];
  const tree = useOp("worktrees.list", { project }).data?.[card.key];
  const Branch = tree?.merged ? GitMerge : GitBranch;
  return (
    <>
      {agent?.state && (
        <Badge tone={looks[agent.state].tone} icon={Bot}>
          <span className="sr-only">{agent.agent}: </span>
          {looks[agent.state].word}
        </Badge>
      )}
      {tree?.branch && (
        <Branch role="img" aria-label={tree.merged ? "Merged" : "In a worktree"} className="mx-0.5 size-3 text-faint" />
      )}
    </>
  );
}
