import clsx from "clsx";
import { ChevronDown, ShieldOff } from "lucide-react";
import { type AgentOption, type Conversation, type OptionChoice, useOpMutation } from "@/api";
import { Button, Callout, confirm, Menu, MenuChoice, SubMenu } from "@/ui";

const isMode = ({ category }: AgentOption) => category === "mode" || category === "collaboration_mode";
const currentOf = ({ choices, value }: AgentOption) => choices.find((choice) => choice.value === value);

const unaskedWords = (agent: string) =>
  `${agent} may edit files and use its other tools without asking. Runboard does not judge, log or undo that.`;

/** The options in a few words: the first one, and those others that say something by themselves. */
function summaryOf(options: AgentOption[]) {
  const planning = options.find((option) => isMode(option) && option.value === "plan");
  const first = planning ?? options.find(({ category }) => category === "model" || category === "mode");
  const effort = options.find(({ category, value }) => category === "thought_level" && value !== "default");
  return [first, effort].flatMap((option) => (option && currentOf(option)?.name) || []).join(" · ") || "Options";
}

function useChoose({ project, card, agent }: Conversation) {
  const set = useOpMutation("conversations.setOption");
  const choose = async (option: AgentOption, { value, name, unasked }: OptionChoice) => {
    const question = {
      title: `Switch to “${name}”?`,
      message: `${unaskedWords(agent)} The mode holds for this conversation only.`,
      action: "Switch",
      danger: true,
    };
    if (!unasked || value === option.value || (await confirm(question))) {
      set.mutate({ project, card, option: option.id, value });
    }
  };
  return { choose, busy: set.isPending };
}

interface MenuProps {
  label: string;
  options: AgentOption[];
  conversation: Conversation;
  className?: string;
}

function OptionMenu({ label, options, conversation, className }: MenuProps) {
  const { choose, busy } = useChoose(conversation);
  if (options.length === 0) return null;
  const choicesOf = (option: AgentOption) =>
    option.choices.map((choice) => (
      <MenuChoice
        key={choice.value}
        checked={choice.value === option.value}
        description={choice.description}
        mark={choice.unasked && <ShieldOff role="img" aria-label="May act without asking" className="text-danger" />}
        onSelect={() => choose(option, choice)}
      >
        {choice.name}
      </MenuChoice>
    ));
  const summary = summaryOf(options);
  const trigger = (
    <Button
      size="sm"
      variant="ghost"
      aria-label={`${label}: ${summary}`}
      title={summary}
      busy={busy}
      disabled={conversation.state === "starting"}
      className={clsx("min-w-0 shrink! gap-0.5! px-1.5! font-normal!", className)}
    >
      <span className="truncate">{summary}</span>
      <ChevronDown className="size-3!" />
    </Button>
  );
  return (
    <Menu side="top" trigger={trigger}>
      {options.map((option) =>
        options.length === 1 ? (
          choicesOf(option)
        ) : (
          <SubMenu key={option.id} label={option.name} value={currentOf(option)?.name}>
            {choicesOf(option)}
          </SubMenu>
        ),
      )}
    </Menu>
  );
}

/** The agent's modes in one menu, and its model with all else that it offers in another. */
export function Options({ conversation }: { conversation: Conversation }) {
  const { options = [] } = conversation;
  const others = options.filter((option) => !isMode(option));
  return (
    <>
      <OptionMenu label="Mode" options={options.filter(isMode)} conversation={conversation} className="max-w-28" />
      <OptionMenu label="Model and options" options={others} conversation={conversation} />
    </>
  );
}

/** Stays in view for as long as the agent is in a mode in which it may not ask, whoever chose that. */
export function UnaskedWarning({ conversation }: { conversation: Conversation }) {
  const { choose, busy } = useChoose(conversation);
  const option = conversation.options?.find((each) => currentOf(each)?.unasked);
  if (!option) return null;
  const asking = option.choices.find(({ unasked, value }) => !unasked && value !== "plan");
  const askAgain = asking && (
    <Button size="sm" busy={busy} onClick={() => choose(option, asking)}>
      Ask first
    </Button>
  );
  return (
    <Callout banner tone="danger" icon={ShieldOff} actions={askAgain}>
      <span className="text-sm" title={unaskedWords(conversation.agent)}>
        In “{currentOf(option)?.name}” it may act without asking.
      </span>
    </Callout>
  );
}
