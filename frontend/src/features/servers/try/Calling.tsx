import { LoaderCircle, Square } from "lucide-react";
import { type ServerTool, useOp, useOpMutation } from "@/api";
import { LiveLine } from "@/features/runs";
import { useProject } from "@/lib/project";
import { useNow } from "@/lib/time";
import { Button, StateLabel } from "@/ui";

/** A call under way, with its progress and a way to stop it. */
export function Calling({ tool, since }: { tool: ServerTool; since: number }) {
  const project = useProject();
  const elapsed = useNow(1000) - since;
  const stop = useOpMutation("runs.stop");
  // The run's id comes only with the answer, so it is found among the open runs.
  const run = useOp("app.status", {}).data?.open_runs.find(
    (open) =>
      open.project === project &&
      open.client.startsWith("owner (") &&
      open.command.startsWith(`${tool.shared_name} `) &&
      Date.parse(open.created_at) >= since,
  );
  return (
    <div className="flex animate-[appear_200ms_300ms_backwards] flex-col gap-1 rounded-md border py-1.5 pr-1.5 pl-3">
      <div className="flex h-6 items-center justify-between">
        <StateLabel tone="accent" icon={LoaderCircle}>
          Calling {elapsed > 1000 && `for ${Math.floor(elapsed / 1000)} s`}
        </StateLabel>
        {run && (
          <Button size="sm" icon={Square} busy={stop.isPending} onClick={() => stop.mutate({ run_id: run.run_id })}>
            Stop
          </Button>
        )}
      </div>
      {run && <LiveLine runId={run.run_id} />}
    </div>
  );
}
