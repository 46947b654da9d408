import { X } from "lucide-react";
import type { ParkedRequest, Rule } from "@/api";
import { Checkbox, IconButton, Input, VisibleText } from "@/ui";
import { Fact } from "./RequestDetails";

export interface Choice {
  rules: (Rule & { key: number })[];
  private: boolean;
}

export const offeredChoice = ({ verdict }: ParkedRequest): Choice => ({
  rules: verdict.offer.map((rule, key) => ({ ...rule, key })),
  private: !!verdict.private,
});

interface Props {
  request: ParkedRequest;
  choice: Choice;
  onChange: (choice: Choice) => void;
}

/** What "Always" would save, open to editing. */
export function AlwaysOffer({ request, choice, onChange }: Props) {
  const { rules } = choice;
  if (rules.length === 0 && !request.always) return null;
  const edit = (key: number, change: Partial<Rule>) =>
    onChange({ ...choice, rules: rules.map((rule) => (rule.key === key ? { ...rule, ...change } : rule)) });
  return (
    <dl className="border-t pt-4">
      <Fact name={rules.length > 0 ? "Always allows" : "Always"}>
        {rules.length === 0 ? (
          <VisibleText text={request.always ?? ""} />
        ) : (
          <div className="-mt-1 flex flex-col gap-2">
            {rules.map(({ key, pattern, exact, writes }) => (
              <div key={key} className="flex items-center gap-3">
                <Input
                  mono
                  aria-label={rules.length > 1 ? `Rule ${key + 1}` : "Rule"}
                  className="flex-1"
                  value={pattern}
                  onChange={(event) => edit(key, { pattern: event.target.value })}
                />
                {request.verdict.offer[key]?.writes && (
                  <Checkbox label="Writes files" checked={!!writes} onChange={(on) => edit(key, { writes: on })} />
                )}
                <Checkbox
                  label="With more arguments"
                  checked={!exact}
                  onChange={(more) => edit(key, { exact: !more })}
                />
                {rules.length > 1 && (
                  <IconButton
                    size="sm"
                    icon={X}
                    label={`Leave out rule ${key + 1}`}
                    onClick={() => onChange({ ...choice, rules: rules.filter((rule) => rule.key !== key) })}
                  />
                )}
              </div>
            ))}
            <div className="flex gap-2">
              <Checkbox
                label="Only for me"
                className="shrink-0"
                checked={choice.private}
                disabled={request.verdict.private}
                onChange={(on) => onChange({ ...choice, private: on })}
              />
              <span className="text-faint text-sm leading-5">
                {request.verdict.private && "It looks like it holds a credential. "}
                {choice.private ? "Kept on this machine." : "Otherwise saved in the project's allowlist."}
              </span>
            </div>
          </div>
        )}
      </Fact>
    </dl>
  );
}
