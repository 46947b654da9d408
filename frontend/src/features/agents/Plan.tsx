import clsx from "clsx";
import { Circle, CircleCheck, CircleDot, CircleX, ListChecks } from "lucide-react";
import type { PlanStep } from "@/api";
import { Fold } from "./Fold";

const marks = {
  pending: <Circle role="img" aria-label="To do" className="mt-[3px] text-faint" />,
  in_progress: <CircleDot role="img" aria-label="In progress" className="mt-[3px] text-accent-fg" />,
  completed: <CircleCheck role="img" aria-label="Done" className="mt-[3px] text-ok" />,
  failed: <CircleX role="img" aria-label="Failed" className="mt-[3px] text-danger" />,
};

export function Plan({ steps }: { steps: PlanStep[] }) {
  if (steps.length === 0) return null;
  const summary = (
    <>
      <ListChecks className="text-muted" />
      <span className="font-medium text-sm">Plan</span>
      <span className="min-w-0 flex-1 truncate text-muted text-sm">
        {steps.find(({ status }) => status === "in_progress")?.text}
      </span>
      <span className="text-faint text-sm tabular-nums">
        {steps.filter(({ status }) => status === "completed").length}/{steps.length}
      </span>
    </>
  );
  return (
    <div className="border-b">
      <Fold summary={summary} className="h-8 px-3">
        <ol aria-label="Plan" className="flex flex-col gap-1 px-3 pt-1 pb-2.5">
          {steps.map(({ text, status }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: steps have no id, and may repeat
            <li key={index} className={clsx("wrap-anywhere flex gap-2", status === "completed" && "text-muted")}>
              {marks[status]}
              {text}
            </li>
          ))}
        </ol>
      </Fold>
    </div>
  );
}
