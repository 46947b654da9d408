import { queryClient, refresh, type Settings, useOpMutation } from "@/api";
import { toastError } from "@/ui";

const queryKey = ["app.settings", {}];

/** Gives a function that saves some settings and keeps the others. */
export function useSaveSettings() {
  const { mutate } = useOpMutation("app.saveSettings", {
    onError(error) {
      toastError(error);
      refresh("app.settings");
    },
  });
  return (change: Partial<Settings>) => {
    // Shown at once, so that a second change made meanwhile builds on this one.
    const changed = queryClient.setQueryData<Settings>(queryKey, (before) => before && { ...before, ...change });
    if (changed) mutate(changed);
  };
}
