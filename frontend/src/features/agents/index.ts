import { lazy } from "react";

export { AgentBadge } from "./AgentBadge";
export { useAgentChoice } from "./AgentChoice";
export { Behind } from "./Behind";
export { Defaults } from "./Defaults";
export { Prose } from "./Prose";
export { useSetup } from "./WorktreeOptions";

/** The agent's part of the card panel. It is lazy, so show it in WhenLoaded. */
export const AgentSection = lazy(() => import("./AgentSection"));
