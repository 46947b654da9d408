import clsx from "clsx";
import { CircleCheck, CircleX } from "lucide-react";
import type { RunPoint } from "@/api";
import { formatDuration } from "@/lib/format";
import { openLog } from "@/lib/route";
import { StateLabel } from "@/ui";

const describe = ({ passed, duration_ms }: RunPoint) =>
  `${passed ? "Passed" : "Failed"} in ${formatDuration(duration_ms)}`;

/** An action's last runs as bars, oldest first, and the result of the latest. Each opens its log. */
export function DurationPlot({ points }: { points: RunPoint[] }) {
  const shown = points.slice(-20);
  const last = shown.at(-1);
  if (!last) return <span className="w-[268px] shrink-0 text-right text-faint text-sm">Never run</span>;
  const longest = Math.max(1, ...shown.map((point) => point.duration_ms));
  return (
    <div className="flex w-[268px] shrink-0 items-center justify-end">
      <div className="flex h-6">
        {shown.map((point) => (
          <button
            key={point.run_id}
            type="button"
            tabIndex={-1}
            title={describe(point)}
            onClick={() => openLog(point.run_id)}
            className="flex w-1.5 items-end px-px hover:bg-active"
          >
            <span
              className={clsx("min-h-[3px] w-full rounded-[1px]", point.passed ? "bg-control/70" : "bg-danger")}
              style={{ height: `${(100 * point.duration_ms) / longest}%` }}
            />
          </button>
        ))}
      </div>
      <button
        type="button"
        className="w-[148px] whitespace-nowrap text-right text-sm"
        onClick={() => openLog(last.run_id)}
      >
        <StateLabel icon={last.passed ? CircleCheck : CircleX} tone={last.passed ? "ok" : "danger"}>
          {describe(last)}
        </StateLabel>
      </button>
    </div>
  );
}
