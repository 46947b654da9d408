import { lazy } from "react";
import { useStore } from "@/lib/store";
import { offered, openProject, picking } from "./open";

const PathPicker = lazy(() => import("./PathPicker"));
const SetupDialog = lazy(() => import("./SetupDialog"));

export default function ProjectDialogs() {
  const root = useStore(offered);
  if (useStore(picking)) {
    return <PathPicker title="Open a project" action="Open" onPick={openProject} onClose={() => picking.set(false)} />;
  }
  return root ? <SetupDialog key={root} project={root} onClose={() => offered.set(undefined)} /> : null;
}
