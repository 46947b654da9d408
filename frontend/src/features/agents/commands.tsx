import clsx from "clsx";
import { type KeyboardEvent, useId, useState } from "react";
import type { SlashCommand } from "@/api";

/** The commands that fit what was typed, those that start with it first. A name may have several words. */
function matching(commands: SlashCommand[], text: string) {
  if (!text.startsWith("/")) return [];
  const typed = text.slice(1).toLowerCase();
  const rank = ({ name }: SlashCommand) =>
    name.toLowerCase() === typed ? 0 : name.toLowerCase().startsWith(typed) ? 1 : 2;
  return commands.filter(({ name }) => name.toLowerCase().includes(typed)).sort((a, b) => rank(a) - rank(b));
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** Completes the agent's slash commands in a text field. Spread `field` on that, and give takeKey each of its keys first. */
export function useCommands(commands: SlashCommand[], text: string, setText: (text: string) => void) {
  const id = useId();
  // Both are about one text, and lapse when that changes.
  const [moved, setMoved] = useState({ text, to: 0 });
  const [dismissed, setDismissed] = useState<string>();
  const found = dismissed === text ? [] : matching(commands, text);
  const at = moved.text === text ? moved.to : 0;
  const active = found[at];
  const complete = ({ name }: SlashCommand) => {
    setDismissed(`/${name} `);
    setText(`/${name} `);
  };

  const takeKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (!active || shiftKey) return false;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) setMoved({ text, to: (at + step + found.length) % found.length });
    else if (key === "Escape") setDismissed(text);
    else if (key === "Tab" || (key === "Enter" && text !== `/${active.name}`)) complete(active);
    else return false;
    return true;
  };
  const hint = commands.find(({ name }) => text === `/${name} `)?.hint;
  const list = active ? (
    <div id={id} role="listbox" aria-label="Commands" tabIndex={0} className="max-h-36 overflow-y-auto border-b p-1">
      {found.map((command, index) => (
        // biome-ignore lint/a11y/useFocusableInteractive: the focus stays in the text field, which names the active option
        <div
          key={command.name}
          id={`${id}-${index}`}
          ref={command === active ? reveal : undefined}
          role="option"
          aria-selected={command === active}
          title={command.description}
          onMouseDown={(event) => {
            event.preventDefault();
            complete(command);
          }}
          className={clsx(
            "flex h-7 items-center gap-2 rounded-md px-2",
            command === active ? "bg-active" : "hover:bg-hover",
          )}
        >
          <code className="max-w-full shrink-0 truncate text-sm">/{command.name}</code>
          <span className="truncate text-muted text-sm">{command.description}</span>
        </div>
      ))}
    </div>
  ) : (
    hint && <p className="truncate border-b px-3 py-1 font-mono text-muted text-xs">{text + hint}</p>
  );
  const field = active && {
    "aria-autocomplete": "list" as const,
    "aria-controls": id,
    "aria-activedescendant": `${id}-${at}`,
  };
  return { list, field, takeKey };
}
