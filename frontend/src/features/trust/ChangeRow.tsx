import type { ReactNode } from "react";
import type { Change, Rule } from "@/api";
import { Badge, DecisionBadge, Diff, RuleText, VisibleText } from "@/ui";

const kinds = { rule: "Rule", action: "Action", column: "Column", server: "Server", guard: "Guard" };

/** One change, whole. A new rule takes one line, since a clone brings them by the dozen. */
export function ChangeRow({ change, buttons }: { change: Change; buttons: ReactNode }) {
  if (change.kind === "rule" && change.before === "") {
    const rule: Rule = JSON.parse(change.after);
    return (
      <li className="flex items-center gap-2 px-3 py-1.5">
        <span className="w-3 shrink-0 font-mono text-muted">+</span>
        <DecisionBadge decision={rule.decision} />
        <span className="min-w-0 flex-1">
          <RuleText rule={rule} whole />
        </span>
        {buttons}
      </li>
    );
  }
  return (
    <li className="flex flex-col gap-2 p-3">
      <div className="flex items-center gap-2">
        <Badge>{kinds[change.kind]}</Badge>
        <p className="wrap-anywhere flex-1 font-medium">
          <VisibleText text={change.summary} />
        </p>
        {buttons}
      </div>
      <Diff before={change.before} after={change.after} />
    </li>
  );
}
