import clsx from "clsx";
import type { AgentChoices } from "@/api";
import { Callout, Field, Input } from "@/ui";
import { Prose } from "./Prose";
import { useRemembered } from "./remembered";

const other = { name: "other", title: "Another agent", command: "", missing: undefined };

/** The choice of an agent. attempt is the operation that uses it, whose error is cleared when the choice changes. */
export function useAgentChoice(choices: AgentChoices | undefined, attempt: { error: unknown; reset: () => void }) {
  const [picked, pick] = useRemembered("agent");
  const [command = "", setCommand] = useRemembered("command");
  const agents = [...(choices?.presets ?? []), other];
  const agent = agents.find(({ name }) => name === picked) ?? agents.find(({ missing }) => !missing) ?? other;
  const field = (
    <>
      <div role="radiogroup" aria-label="Agent" className="grid grid-cols-3 gap-2">
        {agents.map((each) => (
          <label
            key={each.name}
            className={clsx(
              "relative flex select-none flex-col rounded-lg border px-3 py-2 outline-accent-fg has-focus-visible:outline-2",
              each === agent ? "border-accent-fg bg-accent-soft" : "hover:bg-hover",
            )}
          >
            <input
              type="radio"
              name="agent"
              checked={each === agent}
              data-autofocus={each === agent || undefined}
              onChange={() => {
                pick(each.name);
                attempt.reset();
              }}
              className="absolute inset-0 appearance-none outline-none"
            />
            <span className="font-medium">{each.title}</span>
            <span className={clsx("truncate text-muted text-xs", each.command && !each.missing && "font-mono")}>
              {each.missing ? "Not installed" : each.command || "Any ACP command"}
            </span>
          </label>
        ))}
      </div>
      {agent.missing && !attempt.error && (
        <Callout>
          <Prose text={agent.missing} />
        </Callout>
      )}
      {agent === other && (
        <Field
          label="Command"
          hint="A program that speaks the Agent Client Protocol on stdio. It runs without a shell."
        >
          <Input mono required value={command} onChange={(event) => setCommand(event.target.value)} />
        </Field>
      )}
    </>
  );
  return { named: agent === other ? { command } : { agent: agent.name }, field };
}
