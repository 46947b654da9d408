export { LandControl } from "./LandControl";
export { PullRequestBadge } from "./PullRequestBadge";
export { StuckLanding } from "./StuckLanding";
