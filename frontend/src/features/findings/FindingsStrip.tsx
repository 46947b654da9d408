import clsx from "clsx";
import { ChevronRight, FlaskConical, Square, TriangleAlert } from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import { type CardRef, refresh, useOp, useOpMutation } from "@/api";
import { Button, Select } from "@/ui";
import { BaseClaim, BaseVerdict } from "./BaseRun";
import { FindingList, type Place } from "./FindingList";
import { allClear, concernsOf, isUnderWay } from "./words";

interface Props {
  subject: CardRef;
  /** Names the card's files as they are shown. The findings are read again when it changes. */
  version?: string;
  onJump: (place: Place) => void;
}

const STRIP = "flex h-8 items-center gap-1 px-2";

/** One line above a card's files, with what a careful reviewer would check first. It unfolds to the details. */
export function FindingsStrip({ subject, version, onJump }: Props) {
  const { data: findings, error } = useOp("findings.get", subject, { fresh: true });
  const readFor = useRef(version);
  useEffect(() => {
    if (readFor.current && readFor.current !== version) refresh("findings.get");
    readFor.current = version;
  }, [version]);
  const [open, setOpen] = useState(false);
  const [chosen, setChosen] = useState<string>();
  const start = useOpMutation("findings.runOnBase", { onSuccess: () => setOpen(true) });
  const stop = useOpMutation("findings.stop");
  const detailsId = useId();

  if (findings?.read === false) return null;
  if (!findings || error) {
    return (
      <p className={`${STRIP} box-content shrink-0 truncate border-b px-4 text-muted text-sm`}>
        {error ? `The tests and checks could not be looked at. ${error.message}` : "Looking at the tests and checks…"}
      </p>
    );
  }
  const { base_run: run, checks } = findings;
  const concerns = concernsOf(findings);
  const summary = concerns.join(" · ") || allClear(findings);
  const check = checks.find((name) => name === chosen) ?? checks[0];
  const running = !!run && isUnderWay(run);
  return (
    <section aria-label="Tests and checks" className="shrink-0 border-b text-sm">
      <div className={STRIP}>
        <button
          type="button"
          aria-expanded={open}
          aria-controls={detailsId}
          title={summary}
          onClick={() => setOpen(!open)}
          className="flex h-6 min-w-0 flex-1 items-center gap-1.5 rounded-md px-1.5 text-left hover:bg-hover"
        >
          <ChevronRight className={clsx("text-faint", open && "rotate-90")} />
          {concerns.length > 0 && !findings.empty && <TriangleAlert className="text-danger" />}
          <span className={clsx("truncate", concerns.length === 0 && "text-muted")}>{summary}</span>
        </button>
        {run && <BaseVerdict run={run} />}
        {(running || check) && (
          <Button
            size="sm"
            variant="ghost"
            icon={running ? Square : FlaskConical}
            busy={start.isPending || stop.isPending}
            onClick={() => (running ? stop.mutate(subject) : start.mutate({ ...subject, check }))}
          >
            {running ? "Stop" : run ? "Run again" : "Run tests on the base"}
          </Button>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div id={detailsId} hidden={!open} tabIndex={0} className="max-h-[30vh] space-y-2 overflow-y-auto px-4 pb-2">
        <FindingList findings={findings} onJump={onJump} />
        {run ? (
          <BaseClaim run={run} findings={findings} />
        ) : (
          <p className="text-muted">
            This comes from reading the change, and nothing was run.{" "}
            {check
              ? `A test of this change should fail without it. To see, run “${check}” on the base with the card's test files.`
              : (findings.no_base_run ?? "The card adds or edits no test file.")}
          </p>
        )}
        {checks.length > 1 && !running && (
          <div className="flex items-center gap-2 text-muted">
            Run on the base:
            <Select
              aria-label="Check to run on the base"
              value={check}
              onChange={(event) => setChosen(event.target.value)}
            >
              {checks.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </div>
        )}
      </div>
    </section>
  );
}
