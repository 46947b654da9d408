import { useState } from "react";
import type { Rule } from "@/api";
import { plural } from "@/lib/format";
import { Badge, Checkbox, DecisionBadge, VisibleText } from "@/ui";
import { Choice, Unfold } from "./Choice";
import { OneTabStop } from "./OneTabStop";
import type { Selection } from "./selection";

/** Rules that let a command leave the sandbox get a row and a sentence of their own, so that nobody agrees to one unawares. */
const rowOf = (rule: Rule) => (rule.outside ? "outside" : rule.decision);

/** Says what the ticked rules do, with an example of each kind that matters. */
function summary(rules: Rule[]): string {
  const example = (row: string) => rules.find((rule) => rowOf(rule) === row)?.pattern;
  const [outside, deny] = [example("outside"), example("deny")];
  return [
    example("allow") && "Everyday commands need no answer, even without the sandbox.",
    outside && `Reads such as “${outside}” may use your sign-ins.`,
    deny && `“${deny}” is refused.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function RuleChip({ rule, ticked, onChange }: { rule: Rule; ticked: boolean; onChange: (ticked: boolean) => void }) {
  return (
    <label className="wrap-anywhere relative rounded border border-transparent bg-hover not-has-checked:border-line-strong not-has-checked:border-dashed not-has-checked:bg-transparent px-1.5 font-mono not-has-checked:text-faint text-sm not-has-checked:line-through outline-accent-fg hover:border-line-strong has-focus-visible:outline-2">
      <input
        type="checkbox"
        className="absolute inset-0 size-full opacity-0"
        checked={ticked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <VisibleText text={rule.pattern} />
    </label>
  );
}

function RuleList({ rules: { all, ticked, set } }: { rules: Selection<Rule> }) {
  return (
    <>
      <p className="mt-1 text-muted text-sm">Each is for commands that begin like it. Click one to leave it out.</p>
      <div className="divide-y rounded-md border">
        {[...new Set(all.map(rowOf))].map((row) => (
          <OneTabStop key={row} label={row} className="flex items-start p-3">
            <span className="flex w-18 shrink-0">
              {row === "outside" ? (
                <span title="Allowed, and run outside the sandbox with your credentials">
                  <Badge>Outside</Badge>
                </span>
              ) : (
                <DecisionBadge decision={row} />
              )}
            </span>
            <div className="flex flex-wrap gap-1">
              {all
                .filter((rule) => rowOf(rule) === row)
                .map((rule) => (
                  <RuleChip
                    key={rule.pattern}
                    rule={rule}
                    ticked={ticked.includes(rule)}
                    onChange={(on) => set([rule], on)}
                  />
                ))}
            </div>
          </OneTabStop>
        ))}
      </div>
    </>
  );
}

/** The starter rules as one choice, with the whole list a step away. */
export function RuleChoice({ rules, unfolded }: { rules: Selection<Rule>; unfolded: boolean }) {
  const [open, setOpen] = useState(unfolded);
  const { all, ticked } = rules;
  if (all.length === 0) return null;
  const some = ticked.length > 0 && ticked.length < all.length;
  return (
    <Choice title="Rules">
      <div className="flex items-start gap-2">
        <Checkbox
          className="flex-1"
          label={some ? `Add ${ticked.length} of the starter rules` : "Add the starter rules"}
          hint={summary(ticked.length > 0 ? ticked : all)}
          checked={ticked.length > 0}
          onChange={(on) => rules.set(all, on)}
        />
        <Unfold open={open} onChange={setOpen}>
          {plural(all.length, "rule")}
        </Unfold>
      </div>
      {open && <RuleList rules={rules} />}
    </Choice>
  );
}
