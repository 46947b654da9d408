import { useState } from "react";
import { type Card, call, useOp, useOpMutation } from "@/api";
import { Defaults, Prose, useAgentChoice, useSetup } from "@/features/agents";
import { cardName, plural } from "@/lib/format";
import { Button, Callout, Checkbox, Dialog, ErrorNote, Field, Textarea, toast, toastError } from "@/ui";
import { SlotsField } from "./SlotsField";

interface Props {
  project: string;
  /** In the order in which they are to be taken. */
  cards: Card[];
  onClose: () => void;
  onQueued: () => void;
}

export default function QueueDialog({ project, cards, onClose, onQueued }: Props) {
  const { data: choices, error } = useOp("agents.list", { project }, { fresh: true });
  const queue = useOp("queue.get", { project }).data;
  // Landing without review is chosen anew each time.
  const [land, setLand] = useState(false);
  const [message, setMessage] = useState("");
  const [slots, setSlots] = useState<number>();
  const { choice, field: setupField } = useSetup(project);
  const add = useOpMutation("queue.add", {
    quiet: true,
    onSuccess: () => {
      toast(`Queued ${plural(cards.length, "card")}`);
      onQueued();
    },
  });
  const agent = useAgentChoice(choices, add);
  if (!choices && !error) return null;

  const submit = async () => {
    if (slots) await call("queue.setSlots", { project, slots });
    add.mutate({ project, cards: cards.map(({ key }) => key), ...agent.named, message, land, ...choice });
  };
  return (
    <Dialog
      title={`Queue ${plural(cards.length, "card")}`}
      description="Each starts in its own worktree when it is ready. A failed check goes back to the agent, three times at most."
      onClose={onClose}
      onSubmit={() => submit().catch(toastError)}
      footer={
        <Button type="submit" variant="primary" keys="mod+enter" busy={add.isPending} disabled={!!choices?.no_worktree}>
          Queue
        </Button>
      }
    >
      <p className="line-clamp-2 shrink-0 text-muted">{cards.map(({ id, title }) => cardName(id, title)).join(", ")}</p>
      {choices?.no_worktree && <Callout>{choices.no_worktree}</Callout>}
      {agent.field}
      <Defaults project={project} named={agent.named} withoutModes />
      <Field label="Anything to add to each card (optional)">
        <Textarea rows={2} value={message} onChange={(event) => setMessage(event.target.value)} />
      </Field>
      {setupField}
      {queue && <SlotsField value={slots ?? queue.slots} onChange={setSlots} />}
      <Checkbox
        label="Land without review"
        hint="Each card lands by itself once the checks pass on the merged code."
        checked={land}
        onChange={setLand}
      />
      <ErrorNote error={error} />
      {add.error && (
        <Callout tone="danger">
          <Prose text={add.error.message} />
        </Callout>
      )}
    </Dialog>
  );
}
