import { useState } from "react";
import { useOp, useOpMutation } from "@/api";
import { Button, Callout, Dialog, ErrorNote, Field, Select, VisibleText } from "@/ui";
import { useRemembered } from "./remembered";
import type { Subject } from "./state";

/** The choices for a new worktree: the branch that it starts from, and the action that prepares it. */
export function useSetup(project: string) {
  const options = useOp("worktrees.options", { project }, { fresh: true }).data;
  const names = (useOp("actions.list", { project }).data?.actions ?? [])
    .filter(({ action }) => !action.service && !action.unsupported)
    .map(({ action }) => action.name);
  const [remembered, choose] = useRemembered(`setup.${project}`);
  const wanted = remembered ?? names.find((name) => /^(set-?up|bootstrap)$/i.test(name)) ?? options?.install;
  const setup = names.find((name) => name === wanted) ?? "";
  const [pickedBase, pickBase] = useState<string>();
  const base = pickedBase ?? options?.base ?? "";
  const include = useOpMutation("worktrees.include");
  const addAction = useOpMutation("projects.init", { onSuccess: (_, { actions }) => choose(actions[0]?.name ?? "") });
  const { branches = [], include_offer: files = [], install_offer: install } = options ?? {};
  const field = (
    <div className="flex flex-col gap-3">
      <div className="grid grid-cols-2 gap-3">
        <Field label="Start from and land on">
          <Select required={!!options} value={base} onChange={(event) => pickBase(event.target.value)}>
            {!base && <option value="">{options ? "Choose a branch" : "The current branch"}</option>}
            {branches.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <Field label="Prepare it with">
          <Select value={setup} onChange={(event) => choose(event.target.value)}>
            <option value="">No action</option>
            {names.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      </div>
      {install && !setup && (
        <Callout
          actions={
            <Button
              size="sm"
              busy={addAction.isPending}
              onClick={() => addAction.mutate({ project, actions: [install], rules: [] })}
            >
              Add action
            </Button>
          }
        >
          A new worktree has no dependencies. Install them in each with{" "}
          <code className="text-sm">
            <VisibleText text={install.command} />
          </code>
          ?
        </Callout>
      )}
      {files.length > 0 && (
        <Callout
          actions={
            <Button size="sm" busy={include.isPending} onClick={() => include.mutate({ project, files })}>
              Always copy
            </Button>
          }
        >
          Git ignores{" "}
          <code className="text-sm">
            <VisibleText text={files.join(", ")} />
          </code>
          . A new worktree gets a copy only of what <code className="text-sm">.worktreeinclude</code> names.
        </Callout>
      )}
    </div>
  );
  // Only the owner's own "No action" stops the install, so that it also runs if the options have not loaded yet.
  return { choice: { setup, no_setup: remembered === "", base }, field };
}

export function WorktreeDialog({ subject, onClose }: { subject: Subject; onClose: () => void }) {
  const { choice, field } = useSetup(subject.project);
  const obstacle = useOp("agents.list", { project: subject.project }, { fresh: true }).data?.no_worktree;
  const create = useOpMutation("worktrees.create", { quiet: true, onSuccess: onClose });
  return (
    <Dialog
      title="Create worktree"
      description={`${subject.card} gets a checkout and a branch of its own. Its runs and its proof then come from there.`}
      onClose={onClose}
      onSubmit={() => create.mutate({ ...subject, ...choice })}
      footer={
        <Button type="submit" variant="primary" keys="mod+enter" busy={create.isPending} disabled={!!obstacle}>
          Create
        </Button>
      }
    >
      {obstacle ? <Callout>{obstacle}</Callout> : field}
      <ErrorNote error={create.error} />
    </Dialog>
  );
}
