import { bridge, call, type Project, refresh } from "@/api";
import { navigate } from "@/lib/route";
import { createStore } from "@/lib/store";
import { toast, toastError } from "@/ui";

export const picking = createStore(false);
/** The project whose set-up offer is on screen. */
export const offered = createStore<string | undefined>(undefined);

export const offerSetup = (root: string) => offered.set(root);

export async function openProject(folder: string) {
  const project = await call("projects.open", { project: folder });
  refresh("projects.list");
  navigate({ project: project.root, screen: "" });
  if (!project.initialized) offerSetup(project.root);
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
    toast(`Closed ${name}. Its files are untouched.`, { undo: () => openProject(root) });
  }, toastError);
}
