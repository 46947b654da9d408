import { type CardStage, useOpMutation } from "@/api";
import { Prose } from "@/features/agents";
import { baseName, cardName } from "@/lib/format";
import { formatRoute, navigate, openLog, useRoute } from "@/lib/route";
import { Ago, Button, Callout } from "@/ui";
import { StageBadge } from "./StageBadge";
import { explain, looks, routeTo } from "./words";

/** What the owner can do about a card in the queue. */
function Remedies({ work: { project, card, stage, queued, run_id } }: { work: CardStage }) {
  const resume = useOpMutation("queue.resume");
  const remove = useOpMutation("queue.remove");
  if (!queued || stage === "in_review") return null;
  return (
    <div className="relative mt-1.5 flex flex-wrap gap-1.5">
      {stage === "stuck" && (
        <Button size="sm" busy={resume.isPending} onClick={() => resume.mutate({ project, cards: [card] })}>
          Try again
        </Button>
      )}
      {stage === "paused" && (
        <Button size="sm" busy={resume.isPending} onClick={() => resume.mutate({ project })}>
          Resume the queue
        </Button>
      )}
      {run_id && (
        <Button size="sm" onClick={() => openLog(run_id)}>
          Show the log
        </Button>
      )}
      <Button size="sm" busy={remove.isPending} onClick={() => remove.mutate({ project, cards: [card] })}>
        Take out of the queue
      </Button>
    </div>
  );
}

/** A card's stage in its panel. A landing, and a card that is merely blocked, explain themselves elsewhere there. */
export function StageNote({ stage }: { stage?: CardStage }) {
  const inFullView = useRoute().screen === "card";
  if (!stage || stage.in_landing || !(stage.queued || stage.stage === "in_review") || !explain(stage)) return null;
  const { tone, icon } = looks[stage.stage];
  const review = stage.stage === "in_review" && !inFullView && (
    <Button size="sm" keys="shift+o" onClick={() => navigate(routeTo(stage))}>
      Review
    </Button>
  );
  return (
    <Callout {...{ tone, icon }} actions={review}>
      <Prose text={explain(stage)} />
      <Remedies work={stage} />
    </Callout>
  );
}

/** A row of the inbox. */
export function WorkItem({ work, markClass }: { work: CardStage; markClass: string }) {
  const { project, card, title, agent, reason, since } = work;
  const Icon = looks[work.stage].icon;
  return (
    <li className="relative flex items-start gap-3 px-3 py-2.5 hover:bg-sunken dark:hover:bg-raised">
      <Icon className={`mt-1 ${markClass}`} />
      <div className="min-w-0 flex-1">
        <a href={formatRoute(routeTo(work))} className="block truncate font-medium after:absolute after:inset-0">
          {cardName(card, title)}
        </a>
        <p className="truncate text-muted text-sm">{[agent, baseName(project)].filter(Boolean).join(" · ")}</p>
        {reason && (
          <div className="wrap-anywhere mt-1 line-clamp-4">
            <Prose text={reason} />
          </div>
        )}
        <Remedies work={work} />
      </div>
      <StageBadge stage={work} />
      {since && (
        <span className="text-faint text-sm">
          <Ago time={since} />
        </span>
      )}
    </li>
  );
}
