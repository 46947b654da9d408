import clsx from "clsx";
import { useState } from "react";
import { useOp, useOpMutation, type Worktree } from "@/api";
import { Button, Callout, Checkbox, Dialog, ErrorNote, Field, Input, Textarea } from "@/ui";
import { Prose } from "./Prose";
import { useRemembered } from "./remembered";
import type { Subject } from "./state";
import { useSetup } from "./WorktreeOptions";

const other = { name: "other", title: "Another agent", command: "", missing: undefined };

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
  const [picked, pick] = useRemembered("agent");
  const [command = "", setCommand] = useRemembered("command");
  const [wantsTree, setWantsTree] = useRemembered(`worktree.${project}`);
  const [message, setMessage] = useState(undelivered.join("\n\n"));
  const { choice, field: setupField } = useSetup(project);
  const start = useOpMutation("agents.start", { quiet: true, onSuccess: onClose });
  if (!choices && !error) return null;

  const agents = [...(choices?.presets ?? []), other];
  const agent = agents.find(({ name }) => name === picked) ?? agents.find(({ missing }) => !missing) ?? other;
  const worktree = !tree && !choices?.no_worktree && wantsTree === "yes";
  const named = agent === other ? { command } : { agent: agent.name };
  return (
    <Dialog
      title="Start agent"
      description="It gets this card with its checks, and your MCP servers without their tokens."
      onClose={onClose}
      onSubmit={() => start.mutate({ ...subject, ...named, message, worktree, ...(worktree && choice) })}
      footer={
        <Button type="submit" variant="primary" keys="mod+enter" busy={start.isPending}>
          Start
        </Button>
      }
    >
      <div role="radiogroup" aria-label="Agent" className="grid grid-cols-3 gap-2">
        {agents.map((each) => (
          <label
            key={each.name}
            className={clsx(
              "relative flex select-none flex-col rounded-lg border px-3 py-2 outline-accent-fg has-focus-visible:outline-2",
              each === agent ? "border-accent-fg bg-accent-soft" : "hover:bg-hover",
            )}
          >
            <input
              type="radio"
              name="agent"
              checked={each === agent}
              data-autofocus={each === agent || undefined}
              onChange={() => {
                pick(each.name);
                start.reset();
              }}
              className="absolute inset-0 appearance-none outline-none"
            />
            <span className="font-medium">{each.title}</span>
            <span className={clsx("truncate text-muted text-xs", each.command && !each.missing && "font-mono")}>
              {each.missing ? "Not installed" : each.command || "Any ACP command"}
            </span>
          </label>
        ))}
      </div>
      {agent.missing && !start.error && (
        <Callout>
          <Prose text={agent.missing} />
        </Callout>
      )}
      {agent === other && (
        <Field
          label="Command"
          hint="A program that speaks the Agent Client Protocol on stdio. It runs without a shell."
        >
          <Input mono required value={command} onChange={(event) => setCommand(event.target.value)} />
        </Field>
      )}
      <Field label="Anything to add (optional)">
        <Textarea rows={2} value={message} onChange={(event) => setMessage(event.target.value)} />
      </Field>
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
