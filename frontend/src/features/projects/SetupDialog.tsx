import { type ReactNode, useState } from "react";
import { call, type Rule, type Setup, useOp, useOpMutation } from "@/api";
import { SandboxOffer, useSandboxOffer } from "@/features/sandbox";
import { baseName, plural } from "@/lib/format";
import {
  Badge,
  Button,
  Checkbox,
  DecisionBadge,
  Dialog,
  ErrorNote,
  Loading,
  ProblemList,
  toast,
  toastError,
  VisibleText,
} from "@/ui";
import { OneTabStop } from "./OneTabStop";

const nothing: Setup = { actions: [], rules: [], problems: [] };
/** Rules that let a command leave the sandbox get a row of their own, so that nobody agrees to one unawares. */
const rowOf = (rule: Rule) => (rule.outside ? "outside" : rule.decision);
const ruleKey = (rule: Rule) => `rule ${rule.decision} ${rule.pattern}`;

interface GroupProps {
  title: string;
  hint: string;
  all: boolean;
  onAll: (ticked: boolean) => void;
  children: ReactNode;
}

function Group({ title, hint, all, onAll, children }: GroupProps) {
  return (
    <section aria-label={title}>
      <div className="mb-2 flex items-center gap-2">
        <h3 className="font-semibold">{title}</h3>
        <p className="flex-1 text-muted text-sm">{hint}</p>
        <Button size="sm" variant="ghost" onClick={() => onAll(!all)}>
          {all ? "Select none" : "Select all"}
        </Button>
      </div>
      {children}
    </section>
  );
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

/** Offers the sandbox, the actions found in a project's build files, and starter rules. */
export default function SetupDialog({ project, onClose }: { project: string; onClose: () => void }) {
  const { data: suggested, error } = useOp("projects.suggest", { project }, { fresh: true });
  const sandbox = useSandboxOffer(project);
  // Everything appears at once, so that nothing is agreed to unseen, and nothing moves under the pointer.
  const data = sandbox.loading ? undefined : suggested;
  const setup = data ?? nothing;
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const tick = (keys: string[], ticked: boolean) =>
    setTicks({ ...ticks, ...Object.fromEntries(keys.map((key) => [key, ticked])) });
  const actions = setup.actions.filter((found) => ticks[`action ${found.action.name}`] ?? found.recommended);
  const rules = setup.rules.filter((rule) => ticks[ruleKey(rule)] ?? true);
  const chosen = [
    actions.length > 0 && plural(actions.length, "action"),
    rules.length > 0 && plural(rules.length, "rule"),
  ]
    .filter(Boolean)
    .join(" and ");
  const init = useOpMutation("projects.init", {
    quiet: true,
    onSuccess() {
      if (chosen) toast(`Added ${chosen}.`);
      onClose();
    },
  });
  const [switching, setSwitching] = useState(false);
  const submit = async () => {
    if (sandbox.choice) {
      setSwitching(true);
      const now = await call("sandbox.set", sandbox.choice).catch(toastError);
      setSwitching(false);
      // If the self-test has just failed, the dialog stays, and shows the cause.
      if (!now || now.enabled !== sandbox.choice.enabled) return;
    }
    init.mutate({ project, actions: actions.map((found) => found.action), rules });
  };

  return (
    <Dialog
      size="lg"
      title={`Set up ${baseName(project)}`}
      description="Actions and rules are saved under .agent/ in the project. All of this can be changed at any time."
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={onClose}>Not now</Button>
          <Button
            type="submit"
            variant="primary"
            disabled={!chosen && !sandbox.choice?.enabled}
            busy={switching || init.isPending}
          >
            {!chosen && sandbox.choice?.enabled ? "Turn on the sandbox" : `Add ${chosen}`}
          </Button>
        </>
      }
    >
      {!data && <Loading error={error} label="Reading the build files" />}
      <ErrorNote error={init.error} />
      <ProblemList problems={setup.problems} />
      {data && <SandboxOffer offer={sandbox} />}
      {data && setup.actions.length === 0 && (
        <p className="text-muted">
          No new actions were found in package.json, a Taskfile, Makefile or justfile, go.mod, Cargo.toml or
          pyproject.toml. You can write your own on the Actions screen.
        </p>
      )}
      {setup.actions.length > 0 && (
        <Group
          title="Actions"
          hint="Buttons for you, and tools for your agents."
          all={actions.length === setup.actions.length}
          onAll={(ticked) =>
            tick(
              setup.actions.map((found) => `action ${found.action.name}`),
              ticked,
            )
          }
        >
          {/* A long list scrolls, so that the rules are in sight when they are agreed to. */}
          <OneTabStop
            label="Actions to add"
            className="relative max-h-[35vh] divide-y overflow-y-auto rounded-md border"
          >
            {setup.actions.map((found) => (
              <Checkbox
                key={found.action.name}
                className="px-3 py-1.5"
                checked={actions.includes(found)}
                onChange={(ticked) => tick([`action ${found.action.name}`], ticked)}
                label={
                  <span title={found.action.description} className="flex items-baseline gap-3">
                    <span className="wrap-anywhere w-32 shrink-0 font-medium">{found.action.name}</span>
                    <code className="wrap-anywhere flex-1 text-muted text-sm">
                      <VisibleText text={found.action.command} />
                    </code>
                    {found.action.service && <Badge>Service</Badge>}
                    <span className="max-w-40 truncate text-faint text-sm">{found.source}</span>
                  </span>
                }
              />
            ))}
          </OneTabStop>
        </Group>
      )}
      {setup.rules.length > 0 && (
        <Group
          title="Starter rules"
          hint="For commands that begin like this. Click one to leave it out."
          all={rules.length === setup.rules.length}
          onAll={(ticked) => tick(setup.rules.map(ruleKey), ticked)}
        >
          <div className="divide-y rounded-md border">
            {[...new Set(setup.rules.map(rowOf))].map((row) => (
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
                  {setup.rules
                    .filter((rule) => rowOf(rule) === row)
                    .map((rule) => (
                      <RuleChip
                        key={rule.pattern}
                        rule={rule}
                        ticked={rules.includes(rule)}
                        onChange={(ticked) => tick([ruleKey(rule)], ticked)}
                      />
                    ))}
                </div>
              </OneTabStop>
            ))}
          </div>
        </Group>
      )}
    </Dialog>
  );
}
