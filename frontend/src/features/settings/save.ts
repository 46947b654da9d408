import { call, queryClient, refresh, type Settings } from "@/api";
import { toastError } from "@/ui";

const queryKey = ["app.settings", {}];

let saving = 0;
/** What the app is known to hold, while the screen shows changes that are still on their way. */
let stored: Settings | undefined;

/** Saves some settings and keeps the others. A change that fails is reported, and taken off the screen. */
export async function saveSettings(change: Partial<Settings>) {
  const shown = queryClient.getQueryData<Settings>(queryKey);
  if (!shown) return;
  if (saving === 0) stored = shown;
  saving++;
  // The change is shown at once, so that a second one made meanwhile builds on it.
  const changed = { ...shown, ...change };
  queryClient.setQueryData(queryKey, changed);
  try {
    await call("app.saveSettings", changed);
    stored = changed;
  } catch (error) {
    toastError(error);
  }
  saving--;
  if (saving > 0) return;
  // Reading the settings again is not enough to take a failed change back, because that may fail too.
  queryClient.setQueryData(queryKey, stored);
  refresh("app.settings");
}
