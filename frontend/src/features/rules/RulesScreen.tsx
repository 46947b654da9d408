import { Check, Hand, Lightbulb, Lock, Pencil, Plus, SearchX, ShieldCheck, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { call, type Rule, type RuleEntry, type RuleProposal, useOp, useOpMutation } from "@/api";
import { offerSetup } from "@/features/projects";
import { plural } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { navigate } from "@/lib/route";
import {
  Ago,
  Button,
  Callout,
  DecisionBadge,
  EmptyState,
  IconButton,
  Loading,
  RuleText,
  SearchInput,
  StateLabel,
  Table,
  type TableColumn,
  Toolbar,
  toast,
  VisibleText,
} from "@/ui";
import { RuleDialog, type RuleDraft } from "./RuleDialog";
import { TryCommand } from "./TryCommand";

const scopes = {
  project: "Project",
  private: "Only for me",
  line: "Remembered line",
  global: "All projects",
  card: "One card",
};
const kept = ({ scope, card }: RuleEntry) => (card ? <VisibleText text={`Card ${card}`} /> : scopes[scope]);
/** Saving cannot make a remembered line or a card's grant, so those can only be deleted. */
const canBeSaved = ({ scope }: RuleEntry) => scope !== "line" && scope !== "card";
const placeOf = ({ scope }: RuleEntry) => ({ private: scope === "private", everywhere: scope === "global" });
const blank: Rule = { pattern: "", decision: "allow" };

function State({ entry: { state, declined } }: { entry: RuleEntry }) {
  if (state === "active") return <StateLabel icon={Check}>In force</StateLabel>;
  return (
    <button type="button" className="hover:underline" onClick={() => navigate({ screen: "review" })}>
      <StateLabel icon={state === "held" ? Lock : Hand} tone={declined ? "neutral" : "needs"}>
        {state === "held" ? "Removed, still holds" : declined ? "Declined" : "Not accepted"}
      </StateLabel>
    </button>
  );
}

const facts: TableColumn<RuleEntry>[] = [
  { title: "Decision", width: 92, cell: ({ rule }) => <DecisionBadge decision={rule.decision} /> },
  { title: "Commands that begin with", cell: ({ rule }) => <RuleText rule={rule} /> },
  { title: "State", width: 156, quiet: true, cell: (entry) => <State entry={entry} /> },
  { title: "Kept", width: 120, needs: 760, quiet: true, cell: kept },
  { title: "Uses", width: 60, align: "right", quiet: true, cell: ({ uses }) => uses.toLocaleString() },
  {
    title: "Last used",
    width: 100,
    needs: 880,
    align: "right",
    quiet: true,
    cell: ({ last_used }) => last_used && <Ago time={last_used} />,
  },
];

function Proposal({ proposal: { rule, times }, onAdd }: { proposal: RuleProposal; onAdd: () => void }) {
  const add = (
    <Button size="sm" onClick={onAdd}>
      Add the rule…
    </Button>
  );
  return (
    <Callout banner tone="accent" icon={Lightbulb} actions={add}>
      You allowed{" "}
      <code className="font-medium text-sm">
        <VisibleText text={rule.pattern} />
      </code>{" "}
      {plural(times, "time")}. A rule would stop it asking.
    </Callout>
  );
}

export default function RulesScreen() {
  const project = useProject();
  const sandbox = useOp("sandbox.status", { project }).data;
  const { data, error } = useOp("rules.list", { project });
  const declined = useOp("trust.review", { project }).data?.declined?.length ?? 0;
  const [filter, setFilter] = useState("");
  const [draft, setDraft] = useState<RuleDraft>();
  const field = useRef<HTMLInputElement>(null);
  const add = (rule = blank) => setDraft({ rule });
  useHotkey("c", () => add(), { label: "New rule", group: "Rules" });
  useHotkey("/", () => field.current?.select(), { label: "Filter rules", group: "Rules" });

  const { mutate } = useOpMutation("rules.delete");
  const remove = (entry: RuleEntry) => {
    const { id, rule, state } = entry;
    // Saving accepts a rule, so Undo is offered only for one that was in force.
    const restore = () => call("rules.save", { project, rule, ...placeOf(entry) });
    const undo = state === "active" && canBeSaved(entry) ? restore : undefined;
    mutate({ project, id }, { onSuccess: () => toast(`Deleted the rule ${rule.pattern}.`, { undo }) });
  };
  const controls: TableColumn<RuleEntry> = {
    title: "Edit",
    hideTitle: true,
    width: 84,
    cell: (entry) => (
      <div className="flex justify-end gap-1 opacity-0 focus-within:opacity-100 group-hover/row:opacity-100">
        {canBeSaved(entry) && (
          <IconButton
            size="sm"
            icon={Pencil}
            label={`Edit ${entry.rule.pattern}`}
            onClick={() =>
              setDraft({
                rule: entry.rule,
                ...placeOf(entry),
                replace: entry.id,
                waiting: entry.state === "waiting",
              })
            }
          />
        )}
        <IconButton size="sm" icon={Trash2} label={`Delete ${entry.rule.pattern}`} onClick={() => remove(entry)} />
      </div>
    ),
  };

  const rules = data?.rules
    .filter(({ rule }) => `${rule.decision} ${rule.pattern}`.toLowerCase().includes(filter.trim().toLowerCase()))
    .sort((a, b) => Number(a.state === "active") - Number(b.state === "active"));
  const uncovered = sandbox?.enabled && sandbox.available ? "runs in the sandbox" : "asks you";
  const starters = <Button onClick={() => offerSetup(project, "lists")}>Add starter rules…</Button>;
  return (
    <div className="flex min-h-0 flex-1 max-lg:flex-col-reverse">
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        <Toolbar>
          <SearchInput
            ref={field}
            label="Filter rules"
            className="w-56"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
          <p className="flex-1 truncate text-faint text-sm">
            Deny beats ask, and ask beats allow. With no rule, a command {uncovered}.
          </p>
          {declined > 0 && (
            <Button variant="ghost" onClick={() => navigate({ screen: "review" })}>
              {plural(declined, "declined change")}
            </Button>
          )}
          <Button variant="primary" icon={Plus} keys="c" onClick={() => add()}>
            New rule
          </Button>
        </Toolbar>
        {data?.proposals.slice(0, 3).map((proposal) => (
          <Proposal key={proposal.rule.pattern} proposal={proposal} onAdd={() => add(proposal.rule)} />
        ))}
        {!rules ? (
          <Loading error={error} />
        ) : rules.length > 0 ? (
          <Table label="Rules" columns={[...facts, controls]} rows={rules} rowKey={({ id }) => id} />
        ) : filter ? (
          <EmptyState icon={SearchX} title="No rule matches">
            To learn what would happen to a whole command, try it.
          </EmptyState>
        ) : (
          <EmptyState icon={ShieldCheck} title="No rules yet" actions={starters}>
            A command that no rule covers {uncovered}. A rule such as “git push” allows, asks about or denies the
            commands that begin with it.
          </EmptyState>
        )}
      </div>
      <TryCommand onAdd={add} />
      {draft && <RuleDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </div>
  );
}
