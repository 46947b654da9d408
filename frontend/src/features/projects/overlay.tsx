import { lazy } from "react";
import { useStore } from "@/lib/store";
import { WhenLoaded } from "@/ui";
import { PathPicker } from ".";
import { offered, openProject, picking } from "./open";

const SetupDialog = lazy(() => import("./SetupDialog"));

export default function ProjectDialogs() {
  const root = useStore(offered);
  if (useStore(picking)) {
    return (
      <WhenLoaded key="picker">
        <PathPicker title="Open a project" action="Open" onPick={openProject} onClose={() => picking.set(false)} />
      </WhenLoaded>
    );
  }
  return root ? (
    <WhenLoaded key={root}>
      <SetupDialog project={root} onClose={() => offered.set(undefined)} />
    </WhenLoaded>
  ) : null;
}
