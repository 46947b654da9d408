import { lazy } from "react";

export { chooseProject, closeProject, offerSetup, openProject } from "./open";

// These two are lazy, so show them in WhenLoaded.
export const PathPicker = lazy(() => import("./PathPicker"));
export const Welcome = lazy(() => import("./Welcome"));
