import { useOp, useOpMutation } from "@/api";
import { Field, Select } from "@/ui";

interface Props {
  project: string;
  named: { agent?: string; command?: string };
  /** A queued card is never started in plan mode, so no mode is offered for one. */
  withoutModes?: boolean;
}

/** What an agent starts with. Its options are known, and so shown, once it has run. */
export function Defaults({ project, named, withoutModes }: Props) {
  const { data: offered = [] } = useOp("agents.defaults", named.agent || named.command ? { project, ...named } : null);
  const remember = useOpMutation("agents.setDefault");
  const options = offered.filter(({ choices }) => {
    const plans = choices.some(({ value }) => value === "plan");
    return choices.length > 1 && !(plans && withoutModes);
  });
  if (options.length === 0) return null;
  return (
    <fieldset aria-label="Remembered for this agent" className="grid min-w-0 grid-cols-3 gap-2">
      {options.map(({ id, name, category, value, choices }) => (
        <Field key={id} label={name}>
          <Select
            value={remember.isPending && remember.variables.option === id ? remember.variables.value : value}
            onChange={(event) => remember.mutate({ project, ...named, option: id, value: event.target.value })}
          >
            <option value="">{category === "mode" ? "Ask first" : "Its own setting"}</option>
            {choices.map((choice) => (
              <option key={choice.value} value={choice.value}>
                {choice.name}
              </option>
            ))}
          </Select>
        </Field>
      ))}
    </fieldset>
  );
}
