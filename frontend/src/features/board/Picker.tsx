import type { ReactElement } from "react";
import { Menu, MenuItem, MenuLabel } from "@/ui";

interface Props {
  trigger: ReactElement;
  options: string[];
  chosen: string[];
  onToggle: (option: string) => void;
  /** Shown when there are no options. */
  empty: string;
  /** The name of the option "". */
  blank?: string;
  align?: "start" | "end";
}

export const toggled = (list: string[], item: string) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

/** A menu of names to tick. A chosen name is always listed, so that it can be taken off. */
export function Picker({ trigger, options, chosen, onToggle, empty, blank, align }: Props) {
  const names = [...new Set([...options, ...chosen])];
  return (
    <Menu {...{ trigger, align }}>
      {names.length === 0 && <MenuLabel>{empty}</MenuLabel>}
      {names.map((name) => (
        <MenuItem key={name} checked={chosen.includes(name)} onSelect={() => onToggle(name)}>
          {name || blank}
        </MenuItem>
      ))}
    </Menu>
  );
}
