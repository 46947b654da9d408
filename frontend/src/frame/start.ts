import { bridge, type Project, prefetch } from "@/api";
import { getRoute, navigate } from "@/lib/route";
import { pause } from "@/lib/time";

/** After this long the frame is drawn with what there is, so that a slow answer shows as loading. */
const PATIENCE_MS = 400;
const HOME = "board";
const frameReads = [
  "app.settings",
  "app.status",
  "requests.pending",
  "cards.questions",
  "landings.stuck",
  "cards.waitingWork",
] as const;
// Not the checks: they look at the whole working tree, which may take long.
const boardReads = ["board.get", "conversations.states", "worktrees.list", "cards.stages"] as const;

/** The project that a route shows: the one it names, else the last one shown, else the first. */
export function projectFor(projects: Project[], root?: string): Project | undefined {
  const named = (root?: string | null) => projects.find((project) => project.root === root);
  return named(root) ?? named(localStorage.getItem("project")) ?? projects[0];
}

function readProject(project: string, screen: string) {
  const reads = ["actions.list" as const, ...(screen === HOME ? boardReads : [])];
  return Promise.all(reads.map((op) => prefetch(op, { project })));
}

async function readFirstScreen() {
  const route = getRoute();
  const screen = route.screen || HOME;
  const frame = Promise.all(frameReads.map((op) => prefetch(op, {})));
  // Nearly always right, and it saves waiting for the list.
  const likely = route.project ?? localStorage.getItem("project");
  if (likely) void readProject(likely, screen);
  const [projects = [], asked] = await Promise.all([prefetch("projects.list", {}), bridge?.FirstProject()]);
  const project = projectFor(projects, route.project ?? asked)?.root;
  if (!project) return;
  if (getRoute() === route) navigate({ ...route, project: route.project ?? project, screen }, { replace: true });
  await Promise.all([frame, readProject(project, screen)]);
}

/** Reads what the first screen shows, so that it is drawn once, and not again for each answer. */
export function prepareFirstScreen() {
  const fonts = [...document.fonts].map((font) => font.load());
  const ready = Promise.allSettled([readFirstScreen(), ...fonts]);
  return Promise.race([ready, pause(PATIENCE_MS)]);
}
