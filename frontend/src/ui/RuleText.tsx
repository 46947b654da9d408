import { Ban, Check, CircleHelp } from "lucide-react";
import type { Decision, Rule, Segment } from "@/api";
import { Badge } from "./Badge";
import { VisibleText } from "./VisibleText";

const decisions = {
  allow: { word: "Allow", icon: Check, tone: "ok" },
  ask: { word: "Ask", icon: CircleHelp, tone: "neutral" },
  deny: { word: "Deny", icon: Ban, tone: "danger" },
} as const;

export function DecisionBadge({ decision }: { decision: Decision }) {
  const { word, ...look } = decisions[decision];
  return <Badge {...look}>{word}</Badge>;
}

export function RuleText({ rule, whole }: { rule: Rule; whole?: boolean }) {
  return (
    <span className="flex min-w-0 items-center gap-2">
      <code className={whole ? "wrap-anywhere whitespace-pre-wrap text-sm" : "truncate text-sm"} title={rule.pattern}>
        <VisibleText text={rule.pattern} />
      </code>
      {rule.exact && <Badge>Exact</Badge>}
      {rule.writes && <Badge>Writes files</Badge>}
      {rule.outside && <Badge>Outside</Badge>}
      {rule.once && <Badge>Once</Badge>}
    </span>
  );
}

const marks = {
  needs: "bg-needs-soft decoration-needs-solid",
  accent: "bg-accent-soft decoration-accent",
  danger: "bg-danger-soft decoration-danger",
};

/** A whole command line, with the parts that no rule covers marked. */
export function MarkedCommand({ segments, tone }: { segments: Segment[]; tone: keyof typeof marks }) {
  const mark = `rounded-sm py-0.5 text-fg underline decoration-2 underline-offset-4 ${marks[tone]}`;
  return segments.map(({ text, marked }, index) => {
    const Part = marked ? "mark" : "span";
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: parts of one line have no other identity
      <Part key={index} className={marked ? mark : undefined}>
        <VisibleText text={text} />
      </Part>
    );
  });
}
