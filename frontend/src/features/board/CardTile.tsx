import clsx from "clsx";
import { ChevronsUp, Hand, Lock, PencilLine, TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { Card, CardAgent, CardStage } from "@/api";
import { AgentBadge } from "@/features/agents";
import { PullRequestBadge } from "@/features/landing";
import { StageBadge } from "@/features/queue";
import { CardPorts } from "@/features/sandbox";
import { asksInTerminal, TerminalBadges } from "@/features/terminals";
import { useDraft } from "@/lib/drafts";
import { usePart } from "@/lib/store";
import { BlockedMark } from "./BlockedMark";
import { CardActivity } from "./CardActivity";
import { Chip } from "./Chip";
import { chipsOf } from "./checks";
import { useFacts } from "./context";
import { cursor, openCard, openWhole } from "./cursor";
import { dragged } from "./drag";
import { Labels } from "./Labels";
import { Avatar, ChecklistMark, EntryMark } from "./marks";
import { SelectBox } from "./SelectBox";
import { selected } from "./selection";

const SHOWN_LABELS = 3;

interface Props {
  card: Card;
  /** It shows in the panel. */
  open: boolean;
  /** Tab stops at one card of each column; the arrows reach the others. */
  tabStop: boolean;
}

/** Picks the one badge that says how a card stands: its stage, or else the state of its agent. */
function standing(stage?: CardStage, agent?: CardAgent) {
  // BlockedMark says this, and by what.
  const saidAlready = stage?.stage === "blocked" && !stage.queued;
  const waitsForOwner = stage?.stage === "working" && agent?.state === "needs_you";
  return !stage || saidAlready || waitsForOwner ? { agent } : { stage };
}

export const CardTile = memo(function CardTile({ card, open, tabStop }: Props) {
  const { project, board, known, requests, terminals, agents, worktrees, landings, stages, ports } = useFacts();
  const lifted = usePart(dragged, (drag) => drag?.card === card.key);
  const pointed = usePart(cursor, (key) => key === card.key);
  const checked = usePart(selected, (keys) => keys.has(card.key));
  const { stage, agent } = standing(stages?.[card.key], agents?.[card.key]);
  const { draft } = useDraft(project, card.key, "body");
  const inTerminals = terminals.filter((terminal) => terminal.card === card.key);
  const needsYou =
    card.needs_human || inTerminals.some(asksInTerminal) || requests.some((request) => request.card === card.key);
  const { labels = [], warnings = [] } = card;
  const chips = chipsOf(board, card, known);
  const tabIndex = tabStop ? 0 : -1;
  return (
    <div
      className={clsx(
        "group relative select-none rounded-lg border px-2.5 py-2",
        checked ? "bg-accent-soft" : "bg-raised",
        "-outline-offset-1 outline-accent-fg has-[[data-handle]:focus-visible]:outline-2",
        open || pointed ? "border-accent-fg" : "hover:border-line-strong",
        lifted && "opacity-40",
      )}
    >
      <div className="flex h-4 items-center gap-2 text-faint text-xs">
        <SelectBox {...{ card, checked }} />
        <span className="min-w-8 flex-1 truncate">{card.id}</span>
        {/^(high|urgent|critical)$/i.test(card.priority ?? "") && (
          <ChevronsUp role="img" aria-label={`Priority: ${card.priority}`} className="text-muted" />
        )}
        {card.read_only && <Lock role="img" aria-label="Read-only" className="size-3" />}
        {draft && draft.text !== draft.base && (
          <span className="flex shrink-0 items-center gap-1 text-accent-fg">
            <PencilLine className="size-3" /> Draft
          </span>
        )}
        {needsYou && (
          <span className="flex shrink-0 items-center gap-1 font-medium text-needs">
            <Hand className="size-3" /> Needs you
          </span>
        )}
        {card.entry && <EntryMark state={card.entry.state} />}
        {card.assignee && (
          <span className="flex min-w-0 max-w-28 items-center gap-1 text-muted">
            <Avatar name={card.assignee} />
            <span className="truncate">{card.assignee}</span>
          </span>
        )}
      </div>
      <button
        type="button"
        data-handle
        tabIndex={tabIndex}
        aria-current={open || undefined}
        onClick={() => openCard(card.key)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          openCard(card.key, "panel");
        }}
        className="mt-0.5 block w-full text-left font-medium outline-none after:absolute after:inset-0"
      >
        <span dir="auto" className="wrap-anywhere line-clamp-2">
          {card.title}
        </span>
      </button>
      <BlockedMark card={card} />
      {warnings.length > 0 && (
        <p className="mt-0.5 flex items-center gap-1 text-danger text-xs">
          <TriangleAlert role="img" aria-label="Warning" className="size-3" />
          <span className="truncate">{warnings.join(" ")}</span>
        </p>
      )}
      <div className="pointer-events-none relative mt-1.5 flex flex-wrap items-center gap-1 empty:hidden [&_:is(a,button)]:pointer-events-auto">
        {stage?.stage === "in_review" ? (
          <button
            type="button"
            title="Review the changes"
            tabIndex={tabIndex}
            onClick={() => openWhole(card.key)}
            className="flex rounded hover:underline"
          >
            <StageBadge stage={stage} />
          </button>
        ) : (
          stage && <StageBadge stage={stage} />
        )}
        {chips.map((action) => (
          <Chip key={action} {...{ card, action, tabIndex }} />
        ))}
        <AgentBadge card={card} agent={agent} tree={worktrees?.[card.key]} requests={requests} />
        <PullRequestBadge landing={landings?.[card.key]} tabIndex={tabIndex} />
        <TerminalBadges agents={inTerminals} />
        <CardPorts ports={ports} card={card.key} tabIndex={tabIndex} />
        {!!card.checklist?.total && <ChecklistMark {...card.checklist} />}
        <Labels labels={labels} most={Math.max(1, SHOWN_LABELS - chips.length - (card.checklist?.total ? 1 : 0))} />
      </div>
      <CardActivity {...{ card, tabIndex }} />
    </div>
  );
});
