import { bridge, call, type Project, refresh } from "@/api";
import { navigate } from "@/lib/route";
import { createStore } from "@/lib/store";
import { toast, toastError } from "@/ui";

export const picking = createStore(false);

/** "plain" shows a few choices and the agents. "lists" shows every action and rule that was found. */
export type SetupView = "plain" | "lists";

/** The set-up offer that is on screen. */
export const offered = createStore<{ root: string; view: SetupView } | undefined>(undefined);

const offeredKey = (root: string) => `setup-offered.${root}`;

export function offerSetup(root: string, view: SetupView = "plain") {
  localStorage.setItem(offeredKey(root), "");
  offered.set({ root, view });
}

/** Offers the set-up for a project that was opened from a terminal, but only the first time. */
export async function greetProject(root: string) {
  if (localStorage.getItem(offeredKey(root)) !== null) return;
  const project = (await call("projects.list", {})).find((open) => open.root === root);
  if (project && !project.initialized) offerSetup(root);
}

async function showProject(folder: string) {
  const project = await call("projects.open", { project: folder });
  refresh("projects.list");
  navigate({ project: project.root, screen: "" });
  return project;
}

export async function openProject(folder: string) {
  const { root, initialized, changes } = await showProject(folder);
  // A teammate's .agent/ folder brings actions and rules, but the sandbox and the agents are each owner's own choice.
  const newHere = changes > 0 && localStorage.getItem(offeredKey(root)) === null;
  if (!initialized || newHere) offerSetup(root);
}

/** Lets the owner pick a folder, with the system's picker where there is one. */
export function chooseProject() {
  if (!bridge) return picking.set(true);
  bridge
    .PickFolder()
    .then((folder) => (folder ? openProject(folder) : undefined))
    .catch(toastError);
}

export function closeProject({ root, name }: Project) {
  call("projects.close", { project: root }).then(() => {
    refresh("projects.list");
    navigate({ card: undefined, run: undefined, item: undefined });
    toast(`Closed ${name}. Its files are untouched.`, { undo: () => showProject(root) });
  }, toastError);
}
