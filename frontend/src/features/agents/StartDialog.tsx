import { useState } from "react";
import { useOp, useOpMutation, type Worktree } from "@/api";
import { Button, Callout, Checkbox, Dialog, ErrorNote, Field, Textarea } from "@/ui";
import { useAgentChoice } from "./AgentChoice";
import { useAttach } from "./attach";
import { Defaults } from "./Defaults";
import { Images } from "./Images";
import { joinMessage, splitMessage, withoutImage } from "./marks";
import { Prose } from "./Prose";
import { useRemembered } from "./remembered";
import type { Subject } from "./state";
import { useSetup } from "./WorktreeOptions";

interface Props {
  subject: Subject;
  tree?: Worktree;
  /** The owner's messages that the last agent never got. The first prompt offers to take them along. */
  undelivered: string[];
  onClose: () => void;
}

export function StartDialog({ subject, tree, undelivered, onClose }: Props) {
  const { project } = subject;
  const { data: choices, error } = useOp("agents.list", { project }, { fresh: true });
  const [wantsTree, setWantsTree] = useRemembered(`worktree.${project}`);
  const [message, setMessage] = useState(undelivered.join("\n\n"));
  const { words, images } = splitMessage(message);
  const attach = useAttach(subject, (id) => setMessage((text) => joinMessage(text, [id])));
  const { choice, field: setupField } = useSetup(project);
  const start = useOpMutation("agents.start", { quiet: true, onSuccess: onClose });
  const agent = useAgentChoice(choices, start);
  if (!choices && !error) return null;

  const worktree = !tree && !choices?.no_worktree && wantsTree === "yes";
  return (
    <Dialog
      title="Start agent"
      description="It gets this card with its checks, and your MCP servers without their tokens."
      onClose={onClose}
      onSubmit={() =>
        attach.busy || start.mutate({ ...subject, ...agent.named, message, worktree, ...(worktree && choice) })
      }
      footer={
        <Button type="submit" variant="primary" keys="mod+enter" busy={start.isPending}>
          Start
        </Button>
      }
    >
      {agent.field}
      <Defaults project={project} named={agent.named} />
      <div
        {...attach.zone}
        className="relative rounded-md outline-accent-fg data-dragging:outline-dashed data-dragging:outline-2"
      >
        <Field label="Anything to add (optional)">
          <Textarea rows={2} value={words} onChange={(event) => setMessage(joinMessage(event.target.value, images))} />
        </Field>
        <div className="absolute -top-1 right-0 flex">{attach.button}</div>
        <Images
          subject={subject}
          ids={images}
          onRemove={(id) => setMessage(withoutImage(message, id))}
          className="mt-2.5"
        />
      </div>
      {tree ? (
        <p className="wrap-anywhere text-muted">
          It works in the card's worktree, on <code className="text-sm">{tree.branch}</code>.
        </p>
      ) : (
        <Checkbox
          label="Give the card its own worktree"
          hint={choices?.no_worktree ?? "It works on a branch, apart from you and other cards. You review and merge."}
          disabled={!!choices?.no_worktree}
          checked={worktree}
          onChange={(checked) => setWantsTree(checked ? "yes" : "no")}
        />
      )}
      {worktree && <div className="pl-[22px]">{setupField}</div>}
      <ErrorNote error={error} />
      {start.error && (
        <Callout tone="danger">
          <Prose text={start.error.message} />
        </Callout>
      )}
    </Dialog>
  );
}
