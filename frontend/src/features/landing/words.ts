import type { Landing, LandingPreview } from "@/api";

export type Way = "merge" | "squash" | "pull_request";

export const isUnderWay = (landing?: Landing) =>
  landing?.state === "queued" || landing?.state === "checking" || landing?.state === "mending";

/** Where a landing that is under way has got to. `all` are the landings of its project. */
export function progressOf(landing: Landing, all: Landing[]): string {
  if (landing.state === "mending") return `Back with the agent (${landing.returns} of 2).`;
  if (landing.state === "checking") {
    if (landing.pull_request) return "Checking it for a pull request…";
    return landing.override ? `Landing on ${landing.branch}…` : `Checking it merged with ${landing.branch}…`;
  }
  const isAhead = ({ branch, state, queued_at }: Landing) =>
    branch === landing.branch &&
    (state === "checking" || (state === "queued" && Date.parse(queued_at) < Date.parse(landing.queued_at)));
  const ahead = all.filter(isAhead).map(({ card }) => card);
  return `Queued for ${landing.branch}${ahead.length > 0 ? `, behind ${ahead.join(", ")}` : ""}.`;
}

/** What the owner's press will do. It must never promise a check that will not run. */
export function promiseOf({ checks }: LandingPreview, branch: string, way: Way, override: boolean): string {
  const outcome = way === "pull_request" ? "The pull request opens" : `${branch} moves`;
  if (checks.length === 0) return `${outcome} unchecked: no column requires a check, and there is no test action.`;
  if (override) return `${outcome} without ${checks.join(", ")}. The override is recorded.`;
  const code = way === "pull_request" ? "the card's code" : "the merged code";
  return `${outcome} only when ${checks.join(", ")} ${checks.length === 1 ? "has" : "have"} passed on ${code}.`;
}
