import { useState } from "react";
import { type Decision, type Rule, useOpMutation } from "@/api";
import { useProject } from "@/lib/project";
import { Button, Checkbox, Dialog, ErrorNote, Field, Input, Segmented } from "@/ui";

export interface RuleDraft {
  rule: Rule;
  private?: boolean;
  everywhere?: boolean;
  /** The id of the entry that it replaces. */
  replace?: string;
  /** Set if that entry is not accepted, so that the button can say that saving accepts it. */
  waiting?: boolean;
}

const decisions: { id: Decision; title: string }[] = [
  { id: "allow", title: "Allow" },
  { id: "ask", title: "Ask" },
  { id: "deny", title: "Deny" },
];

const meanings: Record<Decision, string> = {
  allow: "They run without asking.",
  ask: "They ask you, even if another rule allows them.",
  deny: "They are refused, whatever else allows them.",
};

export function RuleDialog({ draft, onClose }: { draft: RuleDraft; onClose: () => void }) {
  const project = useProject();
  const [rule, setRule] = useState(draft.rule);
  const [mine, setMine] = useState(!!draft.private);
  const [everywhere, setEverywhere] = useState(!!draft.everywhere);
  const edit = (change: Partial<Rule>) => setRule({ ...rule, ...change });
  const save = useOpMutation("rules.save", { quiet: true, onSuccess: onClose });
  const allows = rule.decision === "allow";
  const submit = () => {
    const kept = {
      ...rule,
      pattern: rule.pattern.trim(),
      writes: allows && rule.writes,
      outside: allows && rule.outside,
      once: allows && !everywhere && rule.once,
    };
    save.mutate({ project, rule: kept, private: mine, everywhere, replace: draft.replace });
  };
  return (
    <Dialog
      title={draft.replace ? "Edit rule" : "New rule"}
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            {draft.waiting ? "Save and accept" : "Save rule"}
          </Button>
        </>
      }
    >
      <Field label="Commands that begin with" hint="Whole words, quoted as in a shell. A star is not a wildcard.">
        <Input
          mono
          required
          placeholder="npm test"
          value={rule.pattern}
          onChange={(event) => edit({ pattern: event.target.value })}
        />
      </Field>
      <div className="flex items-center gap-3">
        <Segmented
          label="Decision"
          options={decisions}
          value={rule.decision}
          onChange={(decision) => edit({ decision })}
        />
        <p className="text-muted">{meanings[rule.decision]}</p>
      </div>
      <div className="flex flex-col gap-2.5">
        <Checkbox
          label="Exact"
          hint="Only this command, with no further arguments."
          checked={!!rule.exact}
          onChange={(exact) => edit({ exact })}
        />
        {allows && (
          <>
            <Checkbox
              label="Writes files"
              hint="Its output may be redirected to a file in the project."
              checked={!!rule.writes}
              onChange={(writes) => edit({ writes })}
            />
            <Checkbox
              label="Outside the sandbox"
              hint="It runs with all your rights and credentials, and cannot be undone."
              checked={!!rule.outside}
              onChange={(outside) => edit({ outside })}
            />
            <Checkbox
              label="Once"
              hint="It covers one run, and is then removed."
              checked={!!rule.once && !everywhere}
              disabled={everywhere}
              onChange={(once) => edit({ once })}
            />
          </>
        )}
        <Checkbox
          label="Only for me"
          hint="Kept on this machine, not in .agent/exec-allowlist.json."
          checked={mine || everywhere}
          disabled={everywhere}
          onChange={setMine}
        />
        <Checkbox
          label="In all my projects"
          hint="Also in those that you open later."
          checked={everywhere}
          onChange={setEverywhere}
        />
      </div>
      <ErrorNote error={save.error} />
    </Dialog>
  );
}
