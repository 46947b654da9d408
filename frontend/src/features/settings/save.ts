import { queryClient, type Settings, useOpMutation } from "@/api";

const queryKey = ["app.settings", {}];

/** Saves some settings and keeps the others. */
export function useSaveSettings({ quiet = false } = {}) {
  const { mutate, error } = useOpMutation("app.saveSettings", {
    quiet,
    onSuccess: (saved) => queryClient.setQueryData(queryKey, saved),
  });
  const save = (change: Partial<Settings>) => {
    const before = queryClient.getQueryData<Settings>(queryKey);
    if (!before) return;
    // Shown at once, so that a second change made meanwhile builds on this one.
    queryClient.setQueryData(queryKey, { ...before, ...change });
    mutate({ ...before, ...change }, { onError: () => queryClient.setQueryData(queryKey, before) });
  };
  return { save, error };
}
