import { lazy, useEffect } from "react";
import { bridge, useEvents } from "@/api";
import { useStore } from "@/lib/store";
import { toastError, WhenLoaded } from "@/ui";
import { PathPicker } from ".";
import { greetProject, offered, openProject, picking } from "./open";

const SetupDialog = lazy(() => import("./SetupDialog"));

export default function ProjectDialogs() {
  const offer = useStore(offered);
  // `runboard open` starts the window on a project, or sends an event to the one that is open.
  useEffect(() => {
    bridge
      ?.FirstProject()
      .then((root) => (root ? greetProject(root) : undefined))
      .catch(toastError);
  }, []);
  useEvents(({ type, project, request, work }) => {
    if (type === "show" && project && !request && !work) greetProject(project).catch(toastError);
  });

  if (useStore(picking)) {
    return (
      <WhenLoaded key="picker">
        <PathPicker title="Open a project" action="Open" onPick={openProject} onClose={() => picking.set(false)} />
      </WhenLoaded>
    );
  }
  return offer ? (
    <WhenLoaded key={offer.root}>
      <SetupDialog project={offer.root} view={offer.view} onClose={() => offered.set(undefined)} />
    </WhenLoaded>
  ) : null;
}
