import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState } from "react";
import { flushSync } from "react-dom";
import { type PaletteRequest, palette } from "@/lib/palette";
import { Kbd } from "@/ui";
import { type Item, useItems } from "./items";

const prompts: Record<string, string> = { Actions: "Run an action…", "Move to": "Move to a column…" };

export function Palette({ only }: PaletteRequest) {
  const [opener] = useState(() => document.activeElement);
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState("");
  const { groups, card } = useItems(query.trim(), only);
  const ids = groups.flatMap(([, items]) => items.map(({ id }) => id));

  // The focus is back before the command runs, which may then take it elsewhere.
  const close = () => {
    flushSync(() => palette.set(undefined));
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  };
  const choose = ({ run }: Item) => {
    close();
    run();
  };
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex animate-appear items-start justify-center bg-scrim px-4 pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={(event) => event.preventDefault()}
            className="w-full max-w-[620px] overflow-hidden rounded-xl border bg-raised shadow-pop"
          >
            <Dialog.Title className="sr-only">Command palette</Dialog.Title>
            <Command
              label="Command"
              loop
              shouldFilter={false}
              vimBindings={false}
              value={ids.includes(chosen) ? chosen : (ids[0] ?? "")}
              onValueChange={setChosen}
            >
              <div className="flex h-12 items-center gap-2.5 border-b px-4">
                <Search className="size-4 text-faint" />
                <Command.Input
                  value={query}
                  onValueChange={(typed) => {
                    setQuery(typed);
                    setChosen("");
                  }}
                  placeholder={prompts[only ?? ""] ?? "Search cards, actions and commands…"}
                  className="h-full min-w-0 flex-1 text-lg outline-none"
                />
                {card && (
                  <span className="max-w-48 truncate rounded bg-hover px-1.5 text-muted text-sm leading-5">
                    {card.title}
                  </span>
                )}
              </div>
              {ids.length === 0 && (
                <p role="status" className="px-4 py-8 text-center text-muted">
                  {query ? "Nothing matches. Try fewer words." : "There is nothing to choose from yet."}
                </p>
              )}
              <Command.List
                label="Results"
                hidden={ids.length === 0}
                className="max-h-[min(420px,60vh)] scroll-py-8 overflow-y-auto p-1.5"
              >
                {groups.map(([group, items]) => (
                  <Command.Group
                    key={group}
                    heading={<div className="px-2.5 pt-2 pb-1 font-medium text-faint text-xs">{group}</div>}
                    value={group}
                  >
                    {items.map((item) => (
                      <Command.Item
                        key={item.id}
                        value={item.id}
                        onSelect={() => choose(item)}
                        className="flex h-8 select-none items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-active"
                      >
                        <item.icon className="text-muted" />
                        <span className="max-w-[75%] shrink-0 truncate">{item.label}</span>
                        <span className="flex-1 truncate text-faint text-sm">{item.detail}</span>
                        {item.keys && (
                          <span className="flex text-faint">
                            <Kbd keys={item.keys} hint />
                          </span>
                        )}
                      </Command.Item>
                    ))}
                  </Command.Group>
                ))}
              </Command.List>
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
