import { call, queryClient, refresh } from "@/api";
import { createStore } from "@/lib/store";
import { toastError } from "@/ui";

export { headline, subject } from "./words";

export const pendingKey = ["requests.pending", {}];

/** The id of the request that the dialog shows. */
export const shown = createStore<string | undefined>(undefined);

let dismissedAt = Number.NEGATIVE_INFINITY;

/** Closes the dialog, and leaves its requests parked. */
export function dismiss() {
  dismissedAt = performance.now();
  shown.set(undefined);
}

/** Opens the approval dialog on a request, if it is still parked and the owner has not closed the dialog since asking. */
export function showRequest(id: string, askedAt = performance.now()) {
  // It may have been parked this instant, and a list without it would make it look answered.
  call("requests.pending", {}).then(async (requests) => {
    await queryClient.cancelQueries({ queryKey: pendingKey });
    queryClient.setQueryData(pendingKey, requests);
    refresh("requests.pending");
    if (dismissedAt <= askedAt && requests.some((request) => request.id === id)) shown.set(id);
  }, toastError);
}
