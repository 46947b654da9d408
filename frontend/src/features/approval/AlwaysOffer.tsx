import { X } from "lucide-react";
import type { ParkedRequest, Rule, RuleWidth } from "@/api";
import { Badge, Checkbox, IconButton, Input, Segmented, VisibleText } from "@/ui";
import { Fact } from "./RequestDetails";

/** A rule as the owner has edited it. Its key is its place in the request's offer. */
type Draft = Rule & { key: number };

type Reach = "card" | "project" | "everywhere";

export interface Choice {
  rules: Draft[];
  private: boolean;
  reach: Reach;
}

export const offeredChoice = ({ verdict }: ParkedRequest): Choice => ({
  rules: verdict.offer.map((rule, key) => ({ ...rule, key })),
  private: !!verdict.private,
  reach: "project",
});

/** The part of an "Always" that says which calls it holds for. */
export const reachOf = ({ reach }: Choice) => ({
  ...(reach === "card" && { for_card: true }),
  ...(reach === "everywhere" && { everywhere: true }),
});

const isWidth = (draft: Rule, { rule }: RuleWidth) =>
  rule.pattern === draft.pattern.trim() && !!rule.exact === !!draft.exact;

interface WidthsProps {
  label: string;
  draft: Draft;
  widths: RuleWidth[];
  onPick: (change: Partial<Rule>) => void;
}

/** The widths on offer for one command. None is marked once the owner has written a rule of their own. */
function Widths({ label, draft, widths, onPick }: WidthsProps) {
  if (widths.length < 2) return null;
  const options = widths.map(({ rule, private: oneOff }, index) => ({
    id: String(index),
    // An exact rule that is no one-off has a placeholder, such as PROJECT_FILES, and stands for many commands.
    title:
      rule.exact && oneOff ? (
        "Only this command"
      ) : (
        <code className="max-w-44 truncate" title={rule.pattern}>
          <VisibleText text={rule.exact ? rule.pattern : `${rule.pattern} …`} />
        </code>
      ),
  }));
  const pick = (id: string) => {
    const rule = widths[Number(id)]?.rule;
    if (rule) onPick({ pattern: rule.pattern, exact: rule.exact });
  };
  const value = String(widths.findIndex((width) => isWidth(draft, width)));
  return <Segmented label={label} options={options} value={value} onChange={pick} />;
}

function whereKept({ rules, private: mine, reach }: Choice, oneOffs: number): string {
  if (reach === "card") return "Kept on this machine until the card is done.";
  if (reach === "everywhere") return "Kept on this machine, for all your projects.";
  if (mine) return "Kept on this machine.";
  if (oneOffs === rules.length) return "A one-off is always kept on this machine.";
  return `Otherwise saved in the project's allowlist.${oneOffs > 0 ? " One-offs stay on this machine." : ""}`;
}

interface Props {
  request: ParkedRequest;
  choice: Choice;
  onChange: (choice: Choice) => void;
}

/** Offers the card only to a call that names one, and all projects only for rules, since a line means one project. */
function HoldsFor({ request, choice, onChange }: Props) {
  const options: { id: Reach; title: string }[] = [{ id: "project", title: "This project" }];
  if (request.card) options.unshift({ id: "card", title: "This card" });
  if (choice.rules.length > 0) options.push({ id: "everywhere", title: "All projects" });
  if (request.kind !== "command" || options.length < 2) return null;
  return (
    <Segmented
      label="Holds for"
      options={options}
      value={choice.reach}
      onChange={(reach) => onChange({ ...choice, reach })}
    />
  );
}

/** What "Always" would save, open to editing. */
export function AlwaysOffer({ request, choice, onChange }: Props) {
  const { rules } = choice;
  const { offer, widths = [], private: secret } = request.verdict;
  // For a need, the buttons say all that there is to say.
  if (rules.length === 0 && (!request.always || request.needs)) return null;
  const edit = (key: number, change: Partial<Rule>) =>
    onChange({ ...choice, rules: rules.map((rule) => (rule.key === key ? { ...rule, ...change } : rule)) });
  // The server keeps a width that it offered as private out of the project, whatever the checkbox says.
  const oneOffs = rules.filter((draft) => widths.some((width) => width.private && isWidth(draft, width))).length;
  const staysHere = oneOffs === rules.length || choice.reach !== "project";
  const holdsFor = <HoldsFor request={request} choice={choice} onChange={onChange} />;
  return (
    <dl className="border-t pt-4">
      <Fact name={rules.length > 0 ? "Always allows" : "Always"}>
        {rules.length === 0 ? (
          <div className="flex flex-col gap-2">
            <p>
              <VisibleText text={request.always ?? ""} />
            </p>
            {holdsFor}
          </div>
        ) : (
          <div className="-mt-1 flex flex-col gap-3">
            {rules.map((draft) => {
              const { key, pattern, exact, writes, outside } = draft;
              const number = rules.length > 1 ? ` ${key + 1}` : "";
              return (
                <div key={key} className="flex flex-col gap-1.5">
                  <Widths
                    label={`Width${number}`}
                    draft={draft}
                    widths={widths.filter((width) => width.offer === key)}
                    onPick={(change) => edit(key, change)}
                  />
                  <div className="flex items-center gap-3">
                    <Input
                      mono
                      aria-label={`Rule${number}`}
                      className="flex-1"
                      value={pattern}
                      onChange={(event) => edit(key, { pattern: event.target.value })}
                    />
                    {outside && <Badge>Outside</Badge>}
                    {offer[key]?.writes && (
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
                        label={`Leave out rule${number}`}
                        onClick={() => onChange({ ...choice, rules: rules.filter((rule) => rule.key !== key) })}
                      />
                    )}
                  </div>
                </div>
              );
            })}
            {holdsFor}
            <div className="flex gap-2">
              <Checkbox
                label="Only for me"
                className="shrink-0"
                checked={choice.private || staysHere}
                disabled={secret || staysHere}
                onChange={(on) => onChange({ ...choice, private: on })}
              />
              <span className="text-faint text-sm leading-5">
                {secret && "It looks like it holds a credential. "}
                {whereKept(choice, oneOffs)}
              </span>
            </div>
          </div>
        )}
      </Fact>
    </dl>
  );
}
