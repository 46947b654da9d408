import { ArrowDownToLine, ArrowUpToLine, ChevronDown, ChevronUp, Copy, Download } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { call, type Run, useEvents, useOp, useOpMutation } from "@/api";
import { useHotkey } from "@/lib/hotkeys";
import { useStore } from "@/lib/store";
import { useDebounced } from "@/lib/time";
import { IconButton, Loading, SearchInput } from "@/ui";
import { isOpen } from "../live";
import { hasFailed } from "../RunRow";
import { LogLines } from "./LogLines";
import { LogWindow } from "./LogWindow";
import type { Place } from "./spans";
import { useLogExport } from "./useLogExport";

interface Props {
  run: Run;
  /** Shown at the start of the search row. */
  details: ReactNode;
  /** Shown beside or above the output. */
  chart: ReactNode;
}

/** A run's output with search and follow. A failed run opens at its first error. */
export function LogPane({ run, details, chart }: Props) {
  const { run_id, project } = run;
  const [log] = useState(() => new LogWindow(run_id, (input) => call("runs.log", input)));
  const state = useStore(log.state);
  useEvents((event) => log.handle(event));

  const [following, setFollowing] = useState(true);
  useEffect(() => log.follow(following), [log, following]);
  const [target, setTarget] = useState<{ offset: number; error?: boolean }>();
  const jump = useCallback(
    (offset: number, error?: boolean) => {
      setFollowing(false);
      void log.show(offset).then(() => setTarget({ offset, error }));
    },
    [log],
  );

  const [typed, setTyped] = useState("");
  const search = useDebounced(typed);
  const [current, setCurrent] = useState(0);
  const query = useOp("runs.search", search ? { run_id, text: search } : null, { fresh: true });
  const found = query.data;
  const match = found?.matches[current]?.offset;
  useEffect(() => (match === undefined ? setTarget(undefined) : jump(match)), [match, jump]);
  const step = (by: number) => {
    if (isOpen(run)) void query.refetch();
    const count = found?.matches.length || 1;
    setCurrent((current + by + count) % count);
    if (count === 1 && match !== undefined) jump(match);
  };

  const errors = useOp("runs.search", hasFailed(run) ? { run_id, first_error: true } : null);
  const firstError = errors.data?.matches[0]?.offset;
  useEffect(() => {
    if (firstError !== undefined) jump(firstError, true);
  }, [firstError, jump]);

  const field = useRef<HTMLInputElement>(null);
  useHotkey("mod+f", () => field.current?.select(), { label: "Search the log", group: "Log", whileTyping: true });
  const { mutate: openFile } = useOpMutation("app.openInEditor");
  const onOpen = useCallback((place: Place) => openFile({ project, run_id, ...place }), [openFile, project, run_id]);
  const { copy, download, onCopy } = useLogExport(run, state);

  return (
    <>
      <div className="flex h-9 shrink-0 items-center gap-0.5 border-b pr-2 pl-4">
        <div className="mr-2 min-w-0 flex-1 truncate text-muted text-sm">{details}</div>
        <span role="status" className="mr-1.5 whitespace-nowrap text-faint text-sm tabular-nums">
          {found &&
            (match === undefined ? "No match" : `${current + 1} of ${found.matches.length}${found.more ? "+" : ""}`)}
          {query.error?.message}
        </span>
        <SearchInput
          ref={field}
          label="Search the log"
          className="w-40 shrink-0 text-sm [&>input]:h-6"
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setCurrent(0);
          }}
          onKeyDown={(event) => {
            if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
            if (event.key === "Escape") typed ? setTyped("") : event.currentTarget.blur();
          }}
        />
        {search && (
          <IconButton size="sm" icon={ChevronUp} label="Previous match" data-repeats onClick={() => step(-1)} />
        )}
        {search && <IconButton size="sm" icon={ChevronDown} label="Next match" data-repeats onClick={() => step(1)} />}
        <IconButton
          size="sm"
          icon={Copy}
          label="Copy the output"
          className="ml-1"
          busy={copy.isPending}
          onClick={() => copy.mutate(undefined)}
        />
        <IconButton
          size="sm"
          icon={Download}
          label="Download the output"
          busy={download.isPending}
          onClick={() => download.mutate()}
        />
        <IconButton size="sm" icon={ArrowUpToLine} label="Go to the start" onClick={() => jump(0)} />
        <IconButton
          size="sm"
          icon={ArrowDownToLine}
          label="Follow the output"
          aria-pressed={following}
          onClick={() => setFollowing(!following)}
        />
      </div>
      <div className="flex min-h-0 flex-1 @4xl:flex-row-reverse flex-col bg-sunken">
        {chart}
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">
          {state.lines.length > 0 ? (
            <LogLines {...{ log, state, following, target, search, onOpen, onCopy }} onFollow={setFollowing} />
          ) : state.loaded || !run.started_at ? (
            <p className="m-auto text-faint">{isOpen(run) ? "No output yet." : "No output."}</p>
          ) : (
            <Loading error={state.error} />
          )}
        </div>
      </div>
    </>
  );
}
