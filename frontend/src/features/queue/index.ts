import { lazy } from "react";

export { PauseBanner, QueueButton } from "./QueueButton";
export { StageBadge } from "./StageBadge";
export { StageNote, WorkItem } from "./WaitingWork";
export { needsOwner } from "./words";

/** Asks which agent is to take some cards. It is lazy, so show it in WhenLoaded. */
export const QueueDialog = lazy(() => import("./QueueDialog"));
