import { GitMerge, LoaderCircle, RefreshCw } from "lucide-react";
import { useState } from "react";
import { type CardRef, useOp, useOpMutation, type Work, type Worktree } from "@/api";
import { plural } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { openLog } from "@/lib/route";
import { Button, Callout, IconButton } from "@/ui";
import { Failure } from "./Failure";
import { LandDialog } from "./LandDialog";
import { PullRequestBadge } from "./PullRequestBadge";
import { isUnderWay, progressOf } from "./words";

interface Props {
  subject: CardRef;
  tree: Worktree;
  /** The change that the owner is looking at. No other files land. */
  work: Work;
  /** The card's agent is in the middle of a turn. */
  busy: boolean;
}

/** A bar that lands a card's work, and shows how that stands. */
export function LandControl({ subject, tree, work, busy }: Props) {
  const landings = useOp("landings.list", { project: subject.project }).data ?? {};
  const all = Object.values(landings);
  const landing = all.find(({ card }) => card === subject.card);
  const cancel = useOpMutation("landings.cancel");
  const refresh = useOpMutation("landings.refresh");
  const [asking, setAsking] = useState(false);
  const underWay = landing && isUnderWay(landing);
  const stuck = landing?.state === "stuck";
  const proposed = landing?.state === "proposed";
  const runID = underWay ? landing.run_id : undefined;
  const canLand = !underWay && !tree.merged;
  useHotkey("g l", () => setAsking(true), { label: "Land", group: "Card", enabled: canLand && !busy });

  let status = `${plural(work.total, "file")} for ${tree.base}.`;
  if (underWay) status = progressOf(landing, all);
  else if (tree.merged) status = `Landed on ${tree.base}.`;
  else if (busy) status = "The agent is still working.";
  else if (proposed) status = "It lands when that is merged.";

  return (
    <div className="flex flex-col gap-2 border-t py-1.5 pr-1.5 pl-3">
      {landing?.failure && (stuck || landing.state === "mending") && (
        <div className="-ml-1.5">
          <Callout tone={stuck ? "danger" : "neutral"}>
            <Failure failure={landing.failure} />
          </Callout>
        </div>
      )}
      <div className="flex min-h-6 items-center gap-1.5">
        {underWay && <LoaderCircle className="animate-spin text-accent-fg" />}
        <PullRequestBadge landing={landing} />
        <p aria-live="polite" className="wrap-anywhere min-w-0 flex-1 text-muted text-sm">
          {status}
        </p>
        {proposed && (
          <IconButton size="sm" icon={RefreshCw} label="Ask GitHub again" onClick={() => refresh.mutate(subject)} />
        )}
        {runID && (
          <Button size="sm" onClick={() => openLog(runID)}>
            Log
          </Button>
        )}
        {(underWay || stuck) && (
          <Button size="sm" busy={cancel.isPending} onClick={() => cancel.mutate(subject)}>
            {stuck ? "Dismiss" : "Cancel"}
          </Button>
        )}
        {canLand && (
          <Button
            size="sm"
            variant={busy || proposed ? "secondary" : "primary"}
            icon={GitMerge}
            disabled={busy}
            onClick={() => setAsking(true)}
          >
            Land…
          </Button>
        )}
      </div>
      {asking && <LandDialog {...{ subject, tree, work }} last={landing} onClose={() => setAsking(false)} />}
    </div>
  );
}
