import { useCallback } from "react";
import { type Action, call, type RunResult } from "@/api";
import { showRequest } from "@/features/approval";
import { openLog } from "@/features/runs";
import { useProject } from "@/lib/project";
import { createStore } from "@/lib/store";
import { toast, toastError } from "@/ui";

interface PressOptions {
  card?: string;
  /** Another project than the one on screen, or a worktree. */
  project?: string;
  /** Opens the run's log. */
  showLog?: boolean;
}

export interface InputRequest {
  project: string;
  action: Action;
  answer: (inputs?: Record<string, string>) => void;
}

export const inputRequest = createStore<InputRequest | undefined>(undefined);

function askForInputs(project: string, action: Action) {
  inputRequest.get()?.answer();
  return new Promise<Record<string, string> | undefined>((answer) => inputRequest.set({ project, action, answer }));
}

async function press(home: string, name: string, { card, project = home, showLog }: PressOptions) {
  const { actions } = await call("actions.list", { project: home });
  const action = actions.find((entry) => entry.action.name === name)?.action;
  const inputs = action?.inputs.length && !action.unsupported ? await askForInputs(home, action) : {};
  if (!inputs) return undefined;
  const pressedAt = performance.now();
  const result = await call("actions.run", { project, name, card, inputs });
  if (result.status === "denied" || result.status === "invalid") {
    toast(result.error ?? `${name} was refused.`, { error: true });
    return result;
  }
  if (result.request_id && result.status === "pending") showRequest(result.request_id, pressedAt);
  if (showLog && result.run_id) openLog(result.run_id);
  return result;
}

/**
 * Gives a function that presses an action's button: it asks for the inputs, starts the run and shows any refusal.
 * It resolves once the run has started or is parked, and to undefined if the owner cancelled or the call failed.
 */
export function usePressAction() {
  const home = useProject();
  return useCallback(
    (name: string, options: PressOptions = {}): Promise<RunResult | undefined> =>
      press(home, name, options).catch((error) => void toastError(error)),
    [home],
  );
}
