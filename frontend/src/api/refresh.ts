import { type Query, QueryClient } from "@tanstack/react-query";
import { subscribe } from "./events";
import { outdatedBy, type QueryOp } from "./types.gen";

export const queryClient = new QueryClient({
  defaultOptions: {
    // Events say when data is out of date, and the backend is local: no polling, no retries, no offline mode.
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

const BATCH_MS = 20;
const outdated = new Set<Query>();
let timer: ReturnType<typeof setTimeout> | undefined;
let flushedAt = 0;

// A query in flight is left to finish and then read again. Cancelling it would starve it under a stream of events.
function flush() {
  timer = undefined;
  flushedAt = Date.now();
  const ready = new Set([...outdated].filter((query) => query.state.fetchStatus === "idle"));
  for (const query of ready) outdated.delete(query);
  if (ready.size > 0) void queryClient.invalidateQueries({ predicate: (query) => ready.has(query) });
  if (outdated.size > 0) timer = setTimeout(flush, BATCH_MS);
}

function outdate(affected: (op: QueryOp, input: { project?: string }) => boolean) {
  for (const query of queryClient.getQueryCache().getAll()) {
    if (affected(query.queryKey[0] as QueryOp, query.queryKey[1] ?? {})) outdated.add(query);
  }
  // The first change after a quiet spell is read at once; only those behind it gather.
  if (!timer) timer = setTimeout(flush, Math.max(0, flushedAt + BATCH_MS - Date.now()));
}

/** Reads every query of these operations again. */
export function refresh(...ops: QueryOp[]) {
  outdate((op) => ops.includes(op));
}

subscribe((event) => {
  if (event.type === "reload") return outdate(() => true);
  const trigger = event.type === "run" ? "runs" : event.type === "request" ? "requests" : event.topic;
  if (!trigger) return;
  outdate(
    (op, { project }) =>
      !!outdatedBy[op]?.includes(trigger) && (!project || !event.project || project === event.project),
  );
});
