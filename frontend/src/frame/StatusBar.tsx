import { CircleAlert, CircleStop, LoaderCircle, Radio, RotateCw, Unplug } from "lucide-react";
import { connection, openURL, type Run, useOp, useOpMutation } from "@/api";
import { useLive, useRestart } from "@/features/runs";
import { OtherPorts } from "@/features/sandbox";
import { baseName } from "@/lib/format";
import { useProject } from "@/lib/project";
import { navigate, openLog } from "@/lib/route";
import { useStore } from "@/lib/store";
import { CopyButton, IconButton, SlotPlace, StateLabel } from "@/ui";

function Service({ run }: { run: Run }) {
  const live = useLive(run);
  // A confined server's address follows its forwarded port, which can change with no new output.
  const { address } = run.sandbox === "outside" ? live : run.live;
  const stop = useOpMutation("runs.stop");
  const restart = useRestart();
  const { run_id } = run;
  const name = run.project === useProject() ? run.action : `${baseName(run.project)}/${run.action}`;
  return (
    <li className="flex shrink-0 items-center border-l pl-3">
      <button type="button" onClick={() => openLog(run_id)} className="mr-1 flex items-center gap-1.5 hover:text-fg">
        <span className="size-1.5 rounded-full bg-ok" />
        <span className="font-medium text-fg">{name}</span>
        {!address && run.status}
      </button>
      {address && (
        <button type="button" onClick={() => openURL(address)} className="mx-1 text-accent-fg hover:underline">
          {address.replace(/^http:\/\/|\/$/g, "")}
        </button>
      )}
      <IconButton
        size="sm"
        icon={RotateCw}
        label={`Restart ${name}`}
        busy={restart.isPending}
        onClick={() => restart.mutate({ run_id })}
      />
      <IconButton
        size="sm"
        icon={CircleStop}
        label={`Stop ${name}`}
        busy={stop.isPending}
        onClick={() => stop.mutate({ run_id })}
      />
    </li>
  );
}

function Address({ url }: { url?: string }) {
  if (useStore(connection) === "disconnected") {
    return (
      <StateLabel icon={Unplug} tone="danger">
        Disconnected
      </StateLabel>
    );
  }
  if (url === undefined) return null;
  if (url === "") {
    return (
      <StateLabel icon={CircleAlert} tone="danger">
        Not listening
      </StateLabel>
    );
  }
  return (
    <span className="flex shrink-0 items-center gap-1.5">
      <Radio className="text-ok" />
      Listening on <span className="font-mono text-xs">{url}</span>
      <CopyButton text={url} label="Copy the exec server's address" />
    </span>
  );
}

export function StatusBar() {
  const status = useOp("app.status", {}).data;
  const open = status?.open_runs ?? [];
  const jobs = open.filter((run) => !run.service);
  const queued = jobs.filter((run) => run.status === "queued").length;
  const [job] = jobs;
  return (
    <footer className="col-span-2 flex items-center gap-2 overflow-hidden pr-3 pl-[17px] text-muted text-sm">
      <Address url={status?.url} />
      <ul aria-label="Services" className="flex min-w-0 flex-1 gap-2 overflow-x-auto [scrollbar-width:none]">
        {open.map((run) => run.service && <Service key={run.run_id} run={run} />)}
        <OtherPorts shown={open.flatMap((run) => (run.service && run.live.address) || [])} />
      </ul>
      {job && (
        <button type="button" onClick={() => navigate({ screen: "runs", project: job.project, run: job.run_id })}>
          <StateLabel icon={LoaderCircle} tone="accent" className="whitespace-nowrap">
            {jobs.length - queued} running{queued > 0 && `, ${queued} queued`}
          </StateLabel>
        </button>
      )}
      <SlotPlace name="status" className="flex shrink-0 items-center gap-2" />
    </footer>
  );
}
