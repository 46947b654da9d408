import {
  Bot,
  CirclePause,
  CircleSlash,
  Clock,
  Eye,
  FlaskConical,
  GitMerge,
  type LucideIcon,
  PlaneLanding,
  TriangleAlert,
} from "lucide-react";
import type { CardStage, Stage } from "@/api";
import type { Tone } from "@/ui";

/** How often a failed check goes back to the agent. */
const TRIES = 3;

export const looks: Record<Stage, { word: string; icon: LucideIcon; tone: Tone }> = {
  blocked: { word: "Blocked", icon: CircleSlash, tone: "neutral" },
  queued: { word: "Queued", icon: Clock, tone: "neutral" },
  working: { word: "Working", icon: Bot, tone: "accent" },
  checking: { word: "Checking", icon: FlaskConical, tone: "accent" },
  in_review: { word: "In review", icon: Eye, tone: "needs" },
  landing: { word: "Landing", icon: PlaneLanding, tone: "accent" },
  landed: { word: "Landed", icon: GitMerge, tone: "ok" },
  stuck: { word: "Stuck", icon: TriangleAlert, tone: "needs" },
  paused: { word: "Paused", icon: CirclePause, tone: "needs" },
};

export const needsOwner = ({ stage }: CardStage) => looks[stage].tone === "needs";

/** Where the owner deals with a card. One that waits for review opens straight onto its changes. */
export const routeTo = ({ project, card, stage }: CardStage) => ({
  screen: stage === "in_review" ? "card" : "board",
  project,
  card,
});

/** A stage in the few words that fit on a card. */
export function label({ stage, queued, place, returns }: CardStage): string {
  const { word } = looks[stage];
  if (stage === "blocked" && queued) return "Queued, blocked";
  if (stage === "queued" && place) return place === 1 ? "Queued, next" : `Queued #${place}`;
  if (stage === "working" && returns) return `Working, fix ${returns} of ${TRIES}`;
  return word;
}

/** What happens next, or why nothing does. */
export function explain({ stage, queued, agent, land, reason, waits_for }: CardStage): string {
  if (reason) return reason;
  if (stage === "in_review") return "The work is finished, and waits for your review.";
  const blockers = waits_for.join(", ");
  if (!queued) return stage === "blocked" ? `It waits for ${blockers}.` : "";
  const then = land ? "it lands by itself" : "it waits for your review";
  const sentences: Partial<Record<Stage, string>> = {
    blocked: `${agent} starts once ${blockers} ${waits_for.length > 1 ? "have" : "has"} landed.`,
    queued: `${agent} starts when a slot is free. Once the checks pass, ${then}.`,
    working: `The checks run when ${agent} ends its turn. Once they pass, ${then}.`,
    checking: `Once the checks pass, ${then}.`,
  };
  return sentences[stage] ?? "";
}
