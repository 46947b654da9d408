import { GitPullRequest } from "lucide-react";
import { type Landing, openURL, type PullRequest } from "@/api";
import { Badge, type Tone } from "@/ui";

const looks: Record<PullRequest["ci"], { word: string; tone: Tone }> = {
  none: { word: "open", tone: "neutral" },
  running: { word: "CI running", tone: "accent" },
  passed: { word: "CI passed", tone: "ok" },
  failed: { word: "CI failed", tone: "danger" },
};

/** A card's open pull request, with the state of its CI. It shows nothing for any other landing. */
export function PullRequestBadge({ landing, tabIndex }: { landing?: Landing; tabIndex?: number }) {
  if (landing?.state !== "proposed" || !landing.pull_request?.url) return null;
  const { url, ci, problem } = landing.pull_request;
  const { word, tone } = problem ? ({ word: "state unknown", tone: "neutral" } as const) : looks[ci];
  return (
    <button type="button" tabIndex={tabIndex} title={problem ?? url} className="flex" onClick={() => openURL(url)}>
      <Badge tone={tone} icon={GitPullRequest}>
        #{url.split("/").at(-1)} {word}
      </Badge>
    </button>
  );
}
