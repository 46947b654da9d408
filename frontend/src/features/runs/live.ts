import { useSyncExternalStore } from "react";
import { type Live, type Run, subscribe } from "@/api";
import { createStore } from "@/lib/store";

const REDRAW_MS = 100;
const FORGET_MS = 10_000;
const none: Live = {};

const latest = new Map<string, Live>();
const tick = createStore(0);
let timer: ReturnType<typeof setTimeout> | undefined;

subscribe(({ output, run }) => {
  if (run && !isOpen(run)) setTimeout(() => latest.delete(run.run_id), FORGET_MS);
  if (!output) return;
  latest.set(output.run_id, output.live);
  if (timer) return;
  timer = setTimeout(() => {
    timer = undefined;
    tick.set(tick.get() + 1);
  }, REDRAW_MS);
});

export const isOpen = ({ status }: Run) => status === "running" || status === "queued" || status === "pending";

/** A run's last line, progress, chart and address, kept current while it runs. It takes a run or its id. */
export function useLive(run: Run | string): Live {
  return useSyncExternalStore(tick.subscribe, () => {
    if (typeof run === "string") return latest.get(run) ?? none;
    return (isOpen(run) && latest.get(run.run_id)) || run.live;
  });
}
