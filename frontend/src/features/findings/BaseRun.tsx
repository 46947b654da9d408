import { Check, CircleHelp, History, LoaderCircle, TriangleAlert } from "lucide-react";
import type { BaseRun, Findings } from "@/api";
import { openLog } from "@/lib/route";
import { Button, VisibleText } from "@/ui";
import { claimOf, isUnderWay, verdictOf } from "./words";

function lookOf(run: BaseRun) {
  if (isUnderWay(run)) return { Icon: LoaderCircle, tone: "animate-spin" };
  if (run.stale) return { Icon: History };
  if (run.state === "fails") return { Icon: Check, tone: "text-ok" };
  return run.state === "passes" ? { Icon: TriangleAlert, tone: "text-danger" } : { Icon: CircleHelp };
}

/** How a run on the base stands. A press opens the log that says most about it. */
export function BaseVerdict({ run }: { run: BaseRun }) {
  const { Icon, tone } = lookOf(run);
  const log = isUnderWay(run) || run.state === "unfinished" ? run.run_id : run.test_run;
  return (
    <Button size="sm" variant="ghost" title="Open the log" aria-disabled={!log} onClick={() => log && openLog(log)}>
      <Icon className={tone} />
      <span aria-live="polite">{verdictOf(run)}</span>
    </Button>
  );
}

/** What a run on the base showed, with all that limits it. */
export function BaseClaim({ run, findings }: { run: BaseRun; findings: Findings }) {
  const logs = [
    ["Log with the tests", run.test_run],
    ["Log without them", run.bare_run],
  ];
  return (
    <div className="wrap-anywhere flex flex-col gap-0.5">
      <p>
        {claimOf(run, findings.new_tests)}
        {run.old_packages && " The card also changes the dependencies, and this used those of the base."}
        {logs.map(
          ([label, id]) =>
            id && (
              <button key={label} type="button" className="ml-2 text-muted underline" onClick={() => openLog(id)}>
                {label}
              </button>
            ),
        )}
      </p>
      <Names label="Failed" names={run.failed} total={run.failed_count} />
      <Names label="Test files" names={run.files} total={run.file_count} />
      <Names label="Not run, since they share a file with new code" names={run.left_out} />
    </div>
  );
}

const SHOWN = 8;

function Names({ label, names = [], total = names.length }: { label: string; names?: string[]; total?: number }) {
  if (names.length === 0) return null;
  return (
    <p className="text-muted">
      {label}: <VisibleText text={names.slice(0, SHOWN).join(", ")} />
      {total > SHOWN && `, and ${total - SHOWN} more`}
    </p>
  );
}
