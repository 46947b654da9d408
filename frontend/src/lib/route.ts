import { createStore, useStore } from "./store";

/** Where the owner is, kept in the address as #/screen?project=…&card=…. */
export interface Route {
  screen: string;
  project?: string;
  card?: string;
  run?: string;
  /** Any other selection of the screen, such as a server or a tab. */
  item?: string;
}

const params = ["project", "card", "run", "item"] as const;

export function parseRoute(hash: string): Route {
  const [, screen = "", query] = /^#\/([^?]*)\??(.*)$/.exec(hash) ?? [];
  const search = new URLSearchParams(query);
  const route: Route = { screen };
  for (const name of params) route[name] = search.get(name) ?? undefined;
  return route;
}

export function formatRoute(route: Route): string {
  const search = new URLSearchParams();
  for (const name of params) if (route[name]) search.set(name, route[name]);
  return `#/${route.screen}?${search}`;
}

const current = createStore(parseRoute(location.hash));
addEventListener("hashchange", () => current.set(parseRoute(location.hash)));

export const useRoute = () => useStore(current);
export const getRoute = current.get;

/** Changes the given parts of the route. Another screen or project starts with nothing selected. */
export function navigate(change: Partial<Route>, { replace = false } = {}) {
  const from = current.get();
  const { screen = from.screen, project = from.project } = change;
  const kept = screen === from.screen && project === from.project ? from : {};
  const to = { ...kept, ...change, screen, project };
  if (formatRoute(to) === formatRoute(from)) return;
  history[replace ? "replaceState" : "pushState"](null, "", formatRoute(to));
  current.set(to);
}

/** Shows a run's log: in the drawer, or beside the table on the Runs screen. */
export const openLog = (runId: string) => navigate({ run: runId });
