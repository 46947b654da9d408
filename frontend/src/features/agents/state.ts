import { CircleAlert, CircleCheck, CircleStop, Hand, LoaderCircle, type LucideIcon } from "lucide-react";
import type { AgentState } from "@/api";
import type { Tone } from "@/ui";

export const looks: Record<AgentState, { word: string; icon: LucideIcon; tone: Tone }> = {
  starting: { word: "Starting", icon: LoaderCircle, tone: "accent" },
  working: { word: "Working", icon: LoaderCircle, tone: "accent" },
  needs_you: { word: "Needs you", icon: Hand, tone: "needs" },
  finished: { word: "Finished", icon: CircleCheck, tone: "ok" },
  stopped: { word: "Stopped", icon: CircleStop, tone: "neutral" },
  failed: { word: "Failed", icon: CircleAlert, tone: "danger" },
};

/** A card, as the operations name it. */
export interface Subject {
  project: string;
  card: string;
}
