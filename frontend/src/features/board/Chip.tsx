import clsx from "clsx";
import { Asterisk, Check as CheckIcon, Equal, Hand, History, LoaderCircle, Play, X } from "lucide-react";
import { useState } from "react";
import type { Card, Check } from "@/api";
import { usePressAction } from "@/features/actions";
import { showRequest } from "@/features/approval";
import { formatDuration } from "@/lib/format";
import { openLog } from "@/lib/route";
import { Tooltip } from "@/ui";
import { checkOf, inWords, isBorrowed, standingOf } from "./checks";
import { useFacts } from "./context";

export const looks = {
  passed: { word: "passed", icon: CheckIcon, style: "border-ok/25 text-ok" },
  uncounted: { word: "no proof", icon: CheckIcon, style: "border-line-strong border-dashed text-muted" },
  failed: { word: "failed", icon: X, style: "border-transparent bg-danger-soft text-danger" },
  running: { word: "running", icon: LoaderCircle, style: "border-transparent bg-accent-soft text-accent-fg" },
  stale: { word: "stale", icon: History, style: "border-line-strong border-dashed text-muted" },
  never: { word: "never run", icon: Play, style: "border-line-strong text-muted" },
  waiting: { word: "needs you", icon: Hand, style: "border-transparent bg-needs-soft text-needs" },
};

const borrowedPass = { word: "passed", icon: Equal, style: "border-line-strong text-muted" };

/** Lists the code that a pass says nothing about. */
export function Uncovered({ check: { uncovered = [] } }: { check: Check }) {
  return uncovered.map((gap) => (
    <span key={gap} className="wrap-anywhere mt-1 block">
      <span className="font-medium">Not covered:</span> {gap}
    </span>
  ));
}

/** An action's state on a card, and its run button. */
export function Chip({ card, action, tabIndex }: { card: Card; action: string; tabIndex?: number }) {
  const { board, checks, requests, entries } = useFacts();
  const press = usePressAction();
  const [pressed, setPressed] = useState(false);
  const check = checkOf(checks, card, action);
  const request = requests.find((parked) => parked.action === action && parked.card === card.key);
  const state = request ? "waiting" : standingOf(check);
  const borrowed = !request && isBorrowed(check, card, checks, board);
  const { word, icon, style } = borrowed ? borrowedPass : looks[state];
  const Icon = pressed ? LoaderCircle : icon;
  const unsupported = entries.find((entry) => entry.action.name === action)?.action.unsupported;
  const status = request ? "Waiting for your approval" : unsupported || inWords(check);
  const next = request ? "Click to answer" : state === "running" ? "Click for the log" : "Click to run";
  const act = () => {
    if (request) showRequest(request.id);
    else if (state === "running" && check.run_id) openLog(check.run_id);
    else if (!pressed) {
      setPressed(true);
      void press(action, { card: card.key }).finally(() => setPressed(false));
    }
  };
  return (
    <Tooltip
      content={
        <>
          {status}
          {borrowed && <div>This card has no change of its own yet.</div>}
          <Uncovered check={check} />
          <div className="text-faint">{next}</div>
        </>
      }
    >
      <button
        type="button"
        tabIndex={tabIndex}
        aria-label={`${action}: ${word}`}
        aria-description={[status, ...(check.uncovered ?? [])].join(". Not covered: ")}
        onClick={act}
        className={clsx(
          "relative inline-flex h-5 max-w-full shrink-0 items-center gap-1 whitespace-nowrap rounded-[5px] border pr-1.5 pl-1 font-medium text-xs hover:border-current",
          style,
        )}
      >
        <Icon
          strokeWidth={2.5}
          className={clsx("size-3", Icon === LoaderCircle && "animate-spin", Icon === Play && "fill-current p-0.5")}
        />
        <span className="truncate">{action}</span>
        {state !== "never" && (
          <span className="font-normal tabular-nums">
            {state === "passed" ? formatDuration(check.duration_ms ?? 0) : word}
          </span>
        )}
        {state === "passed" && check.uncovered && <Asterisk className="-mx-0.5 size-3" />}
      </button>
    </Tooltip>
  );
}
