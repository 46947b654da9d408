import { CirclePause, ListOrdered, X } from "lucide-react";
import { useOp, useOpMutation } from "@/api";
import { Prose } from "@/features/agents";
import { cardName } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { formatRoute } from "@/lib/route";
import { Button, Callout, IconButton, Popover } from "@/ui";
import { SlotsField } from "./SlotsField";
import { StageBadge } from "./StageBadge";

/** The project's queue, behind a button that shows only while a card is in it. */
export function QueueButton() {
  const project = useProject();
  const queue = useOp("queue.get", { project }).data;
  const remove = useOpMutation("queue.remove");
  const setSlots = useOpMutation("queue.setSlots");
  if (!queue?.cards.length) return null;
  const trigger = (
    <Button size="sm" variant="ghost" icon={ListOrdered}>
      <span className="@max-2xl:sr-only">Queue</span> <span className="tabular-nums">{queue.cards.length}</span>
    </Button>
  );
  return (
    <Popover label="Queue" trigger={trigger}>
      <SlotsField value={queue.slots} onChange={(slots) => setSlots.mutate({ project, slots })} />
      <ol className="mt-2 border-t pt-1.5">
        {queue.cards.map((stage) => (
          <li key={stage.card} className="-mr-1 flex h-7 items-center gap-1.5">
            <a
              href={formatRoute({ screen: "board", project, card: stage.card })}
              className="min-w-0 flex-1 truncate hover:underline"
            >
              {cardName(stage.card, stage.title)}
            </a>
            <StageBadge stage={stage} />
            <IconButton
              size="sm"
              icon={X}
              label={`Take ${stage.card} out of the queue`}
              onClick={() => remove.mutate({ project, cards: [stage.card] })}
            />
          </li>
        ))}
      </ol>
    </Popover>
  );
}

export function PauseBanner() {
  const project = useProject();
  const paused = useOp("queue.get", { project }).data?.paused;
  const mutation = useOpMutation("queue.resume");
  const resume = () => mutation.mutate({ project });
  useHotkey([], resume, { label: "Resume the queue", group: "Board", enabled: !!paused });
  if (!paused) return null;
  const button = (
    <Button size="sm" busy={mutation.isPending} onClick={resume}>
      Resume
    </Button>
  );
  return (
    <Callout banner tone="needs" icon={CirclePause} actions={button}>
      <div className="line-clamp-2">
        <Prose text={`The queue is paused. ${paused}`} />
      </div>
    </Callout>
  );
}
