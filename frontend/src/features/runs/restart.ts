import { useOpMutation } from "@/api";
import { showRequest } from "@/features/approval";
import { toast } from "@/ui";

/** Starts an action's run again. A refusal becomes a toast, and a request opens its dialog. */
export function useRestart(onStarted?: (runId: string) => void) {
  return useOpMutation("runs.restart", {
    onSuccess: ({ status, error, run_id, request_id }) => {
      if (status === "denied" || status === "invalid") toast(error ?? "It was refused.", { error: true });
      else if (request_id) showRequest(request_id);
      else if (run_id) onStarted?.(run_id);
    },
  });
}
