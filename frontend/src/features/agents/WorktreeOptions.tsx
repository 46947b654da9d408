import { useOp, useOpMutation } from "@/api";
import { Button, Callout, Dialog, ErrorNote, Field, Select } from "@/ui";
import { useRemembered } from "./remembered";
import type { Subject } from "./state";

/** The choice of the action that prepares a new worktree. */
export function useSetup(project: string) {
  const names = (useOp("actions.list", { project }).data?.actions ?? [])
    .filter(({ action }) => !action.service && !action.unsupported)
    .map(({ action }) => action.name);
  const [remembered, choose] = useRemembered(`setup.${project}`);
  const wanted = remembered ?? names.find((name) => /^(set-?up|bootstrap)$/i.test(name));
  const setup = names.find((name) => name === wanted) ?? "";
  const field = (
    <Field label="Prepare it with" hint="A new worktree has only what is committed: no dependencies and no .env.">
      <Select value={setup} onChange={(event) => choose(event.target.value)}>
        <option value="">No action</option>
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </Field>
  );
  return { setup, field };
}

export function WorktreeDialog({ subject, onClose }: { subject: Subject; onClose: () => void }) {
  const { setup, field } = useSetup(subject.project);
  const obstacle = useOp("agents.list", { project: subject.project }, { fresh: true }).data?.no_worktree;
  const create = useOpMutation("worktrees.create", { quiet: true, onSuccess: onClose });
  return (
    <Dialog
      size="sm"
      title="Create worktree"
      description={`${subject.card} gets a checkout and a branch of its own. Its runs and its proof then come from there.`}
      onClose={onClose}
      onSubmit={() => create.mutate({ ...subject, setup })}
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
