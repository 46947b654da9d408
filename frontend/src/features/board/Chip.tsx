import clsx from "clsx";
import { Check as CheckIcon, Hand, History, LoaderCircle, Play, X } from "lucide-react";
import { useState } from "react";
import type { Card, Check } from "@/api";
import { usePressAction } from "@/features/actions";
import { showRequest } from "@/features/approval";
import { openLog } from "@/features/runs";
import { formatDuration } from "@/lib/format";
import { Tooltip } from "@/ui";
import { checkOf, staleness } from "./checks";
import { useFacts } from "./context";

export const looks = {
  passed: { word: "passed", icon: CheckIcon, style: "border-ok/25 text-ok" },
  failed: { word: "failed", icon: X, style: "border-transparent bg-danger-soft text-danger" },
  running: { word: "running", icon: LoaderCircle, style: "border-transparent bg-accent-soft text-accent-fg" },
  stale: { word: "stale", icon: History, style: "border-line-strong border-dashed text-muted" },
  never: { word: "never run", icon: Play, style: "border-line-strong text-muted" },
  waiting: { word: "needs you", icon: Hand, style: "border-transparent bg-needs-soft text-needs" },
};

/** A check's state in a sentence. */
export function inWords(check: Check): string {
  const took = formatDuration(check.duration_ms ?? 0);
  return {
    passed: `Passed in ${took} on the code as it is now`,
    failed: `Failed after ${took}`,
    running: staleness(check) ? `Running, but already stale. ${staleness(check)}` : "Running",
    stale: staleness(check) || "The code changed since it ran",
    never: check.reason || "Never run",
  }[check.state];
}

/** An action's state on a card, and its run button. */
export function Chip({ card, action, tabIndex }: { card: Card; action: string; tabIndex?: number }) {
  const { checks, requests, entries } = useFacts();
  const press = usePressAction();
  const [pressed, setPressed] = useState(false);
  const check = checkOf(checks, card, action);
  const request = requests.find((parked) => parked.action === action && parked.card === card.key);
  const state = request ? "waiting" : check.state;
  const { word, icon, style } = looks[state];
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
          <div className="text-faint">{next}</div>
        </>
      }
    >
      <button
        type="button"
        tabIndex={tabIndex}
        aria-label={`${action}: ${word}`}
        aria-description={status}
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
      </button>
    </Tooltip>
  );
}
