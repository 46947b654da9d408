import { useCallback } from "react";
import { type Action, call, type RunResult } from "@/api";
import { showRequest } from "@/features/approval";
import { useProject } from "@/lib/project";
import { openLog } from "@/lib/route";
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
  /** Starts the run and closes the dialog, or rejects with the reason, which the dialog shows. */
  submit: (inputs: Record<string, string>) => Promise<void>;
  cancel: () => void;
}

export const inputRequest = createStore<InputRequest | undefined>(undefined);

type Start = (inputs: Record<string, string>) => Promise<RunResult>;

const refusalOf = (result: RunResult) =>
  result.status === "denied" || result.status === "invalid" ? (result.error ?? "It was refused.") : undefined;

/** Keeps the dialog open, with all that was typed, until the inputs are taken or the owner cancels. */
function startWithInputs(project: string, action: Action, start: Start) {
  inputRequest.get()?.cancel();
  return new Promise<RunResult | undefined>((resolve) => {
    const close = (result?: RunResult) => {
      if (inputRequest.get() === request) inputRequest.set(undefined);
      resolve(result);
    };
    const submit = async (inputs: Record<string, string>) => {
      const result = await start(inputs);
      const refusal = refusalOf(result);
      if (refusal) throw new Error(refusal);
      close(result);
    };
    const request: InputRequest = { project, action, submit, cancel: () => close() };
    inputRequest.set(request);
  });
}

async function press(home: string, name: string, { card, project = home, showLog }: PressOptions) {
  const { actions } = await call("actions.list", { project: home });
  const action = actions.find((entry) => entry.action.name === name)?.action;
  let pressedAt = 0;
  const start: Start = (inputs) => {
    pressedAt = performance.now();
    return call("actions.run", { project, name, card, inputs });
  };
  const result = await (action?.inputs.length && !action.unsupported
    ? startWithInputs(home, action, start)
    : start({}));
  if (!result) return undefined;
  const refusal = refusalOf(result);
  if (refusal) {
    toast(refusal, { error: true });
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
