import { queryClient, refresh } from "@/api";
import { createStore } from "@/lib/store";

/** The id of the request that the dialog shows. */
export const shown = createStore<string | undefined>(undefined);

/** Opens the approval dialog on a request, which may have been parked this instant. */
export function showRequest(id: string) {
  // The list is marked out of date first, or the dialog would take a new request for an answered one.
  void queryClient.invalidateQueries({ queryKey: ["requests.pending"] }, { cancelRefetch: false });
  refresh("requests.pending");
  shown.set(id);
}
