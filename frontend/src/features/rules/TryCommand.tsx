import { Ban, CircleAlert, CircleCheck, CircleHelp, Plus } from "lucide-react";
import { useState } from "react";
import { type Rule, useOp, type Verdict } from "@/api";
import { useProject } from "@/lib/project";
import { useDebounced } from "@/lib/time";
import { ErrorNote, Field, IconButton, MarkedCommand, RuleText, Sentence, StateLabel, Textarea } from "@/ui";

const outcomes = {
  run: { word: "Runs without asking", icon: CircleCheck, tone: "ok" },
  ask: { word: "Asks you first", icon: CircleHelp, tone: "accent" },
  deny: { word: "Is denied", icon: Ban, tone: "danger" },
  invalid: { word: "Is not a valid command", icon: CircleAlert, tone: "danger" },
} as const;

interface Props {
  onAdd: (rule: Rule) => void;
}

function Judgement({ verdict, onAdd }: Props & { verdict: Verdict }) {
  const { word, ...look } = outcomes[verdict.verdict];
  return (
    <>
      <StateLabel {...look} className="font-medium">
        {word}
      </StateLabel>
      {verdict.segments.some(({ marked }) => marked) && (
        <pre className="wrap-anywhere whitespace-pre-wrap text-sm leading-6">
          <MarkedCommand segments={verdict.segments} tone={verdict.verdict === "ask" ? "accent" : "danger"} />
        </pre>
      )}
      <p className="wrap-anywhere text-muted">
        <Sentence text={verdict.reason} />
      </p>
      {verdict.offer.map((rule) => (
        <div key={rule.pattern} className="flex items-center justify-between rounded-md border bg-surface p-1 pl-2">
          <RuleText rule={rule} />
          <IconButton size="sm" icon={Plus} label={`Add the rule ${rule.pattern}`} onClick={() => onAdd(rule)} />
        </div>
      ))}
    </>
  );
}

export function TryCommand({ onAdd }: Props) {
  const project = useProject();
  const [typed, setTyped] = useState("");
  const command = useDebounced(typed, 100);
  const { data, error } = useOp("rules.check", command.trim() ? { project, command } : null, {
    keepPrevious: true,
    fresh: true,
  });
  return (
    <aside
      aria-label="Try a command"
      className="flex shrink-0 gap-4 overflow-y-auto bg-sunken p-4 max-lg:max-h-40 max-lg:border-b max-lg:py-3 max-lg:*:flex-1 lg:w-80 lg:flex-col lg:border-l"
    >
      <Field label="Try a command">
        <Textarea
          mono
          rows={2}
          placeholder="npm test 2>&1 | tail -20"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
      <div role="status" className="flex min-w-0 flex-col gap-2">
        <ErrorNote error={error} />
        {data && typed.trim() ? (
          <Judgement verdict={data} onAdd={onAdd} />
        ) : (
          <p className="text-faint">See what your rules make of a line, and why. Nothing runs.</p>
        )}
      </div>
    </aside>
  );
}
