import { Bot, Ellipsis, GitBranch, Plus } from "lucide-react";
import { useState } from "react";
import { type Card, useOp } from "@/api";
import { formatAgo } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { Button, ErrorNote, IconButton, Menu, MenuItem, MenuLabel, MenuSeparator, Part } from "@/ui";
import { Changes, ChangesInProject } from "./Changes";
import { ConversationView } from "./ConversationView";
import { Places } from "./Places";
import { StartDialog } from "./StartDialog";
import { WorktreeDialog } from "./WorktreeOptions";

interface Props {
  project: string;
  card: Card;
  /** The caller shows the worktree's changes itself. */
  withoutChanges?: boolean;
}

/** Inside an element with data-fill, the conversation takes all the height that there is. */
export default function AgentSection({ project, card, withoutChanges }: Props) {
  const subject = { project, card: card.key };
  const { data: conversations, error } = useOp("conversations.list", subject);
  const tree = useOp("worktrees.list", { project }).data?.[card.key];
  const [dialog, setDialog] = useState<"agent" | "worktree">();
  const [earlier, setEarlier] = useState<string>();
  const latest = conversations?.[0];
  const shown = conversations?.find(({ id }) => id === earlier) ?? latest;
  const busy = !!latest?.in_turn;
  const undelivered = latest ? [...latest.unsent, ...latest.queued] : [];
  const start = () => {
    setEarlier(undefined);
    setDialog("agent");
  };
  useHotkey("shift+a", start, { label: "Start agent", group: "Card", enabled: !busy && !card.read_only });
  if (card.read_only && !latest && !tree) return null;

  const menu = conversations && latest && (
    <Menu align="end" trigger={<IconButton size="sm" icon={Ellipsis} label="More about the agent" />}>
      <MenuItem icon={Plus} keys="shift+a" disabled={busy} onSelect={start}>
        New conversation
      </MenuItem>
      {!tree && (
        <MenuItem icon={GitBranch} disabled={busy} onSelect={() => setDialog("worktree")}>
          Create worktree
        </MenuItem>
      )}
      {conversations.length > 1 && (
        <>
          <MenuSeparator />
          <MenuLabel>Conversations</MenuLabel>
          {conversations.map(({ id, agent, started_at }) => (
            <MenuItem key={id} checked={id === shown?.id} onSelect={() => setEarlier(id)}>
              {agent} <span className="text-muted">{formatAgo(started_at)}</span>
            </MenuItem>
          ))}
        </>
      )}
    </Menu>
  );
  return (
    <>
      <Part
        title="Agent"
        aside={
          <>
            <Places {...{ subject, tree }} />
            {menu}
          </>
        }
      >
        <ErrorNote error={error} />
        {shown && <ConversationView key={shown.id} conversation={shown} current={shown === latest} onStart={start} />}
        {conversations?.length === 0 && (
          <div className="flex flex-wrap items-center gap-2">
            <Button icon={Bot} keys="shift+a" onClick={start}>
              Start agent
            </Button>
            {!tree && (
              <Button variant="ghost" icon={GitBranch} onClick={() => setDialog("worktree")}>
                Create worktree
              </Button>
            )}
          </div>
        )}
      </Part>
      {tree && !withoutChanges && <Changes {...{ subject, tree, busy }} />}
      {!tree && !withoutChanges && card.assignee && <ChangesInProject subject={subject} />}
      {dialog === "agent" && <StartDialog {...{ subject, tree, undelivered }} onClose={() => setDialog(undefined)} />}
      {dialog === "worktree" && <WorktreeDialog subject={subject} onClose={() => setDialog(undefined)} />}
    </>
  );
}
