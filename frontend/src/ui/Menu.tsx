import clsx from "clsx";
import { Check, ChevronRight, type LucideIcon } from "lucide-react";
import { DropdownMenu, Popover as RadixPopover } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Kbd } from "./Kbd";

interface Props {
  trigger: ReactElement;
  align?: "start" | "center" | "end";
  side?: "top" | "right" | "bottom" | "left";
  children: ReactNode;
}

const surface =
  "z-50 max-h-(--radix-popper-available-height) animate-appear overflow-y-auto rounded-lg border bg-raised shadow-pop";

export function Menu({ trigger, align = "start", side, children }: Props) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          {...{ align, side }}
          sideOffset={4}
          collisionPadding={8}
          className={clsx(surface, "min-w-48 max-w-96 p-1")}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  onSelect: () => void;
  icon?: LucideIcon;
  keys?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Makes it a checkbox item. */
  checked?: boolean;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, keys, danger, checked, children, ...rest }: ItemProps) {
  const Item = checked === undefined ? DropdownMenu.Item : DropdownMenu.CheckboxItem;
  return (
    <Item
      {...rest}
      {...(checked !== undefined && { checked })}
      className={clsx(
        "flex h-7 select-none items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-active data-disabled:opacity-50",
        danger && "text-danger",
      )}
    >
      {Icon && <Icon className={clsx(!danger && "text-muted")} />}
      <span className="flex-1 truncate">{children}</span>
      {checked && <Check />}
      {keys && (
        <span className="ml-4 flex text-faint">
          <Kbd keys={keys} hint />
        </span>
      )}
    </Item>
  );
}

interface ChoiceProps {
  checked: boolean;
  onSelect: () => void;
  description?: string;
  /** Stands after the name. */
  mark?: ReactNode;
  children: string;
}

/** One of several values, of which one is checked. */
export function MenuChoice({ checked, onSelect, description, mark, children }: ChoiceProps) {
  return (
    <DropdownMenu.Item
      role="menuitemradio"
      aria-checked={checked}
      textValue={children}
      onSelect={onSelect}
      className="flex max-w-72 select-none items-start gap-2 rounded-md px-2 py-1 outline-none data-highlighted:bg-active"
    >
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-1.5">
          <span className="truncate">{children}</span>
          {mark}
        </span>
        {description && <span className="line-clamp-2 text-muted text-sm">{description}</span>}
      </span>
      <Check className={clsx("mt-[3px]", !checked && "invisible")} />
    </DropdownMenu.Item>
  );
}

/** A row that opens a menu of its own, and shows the value that is chosen there. */
export function SubMenu({ label, value, children }: { label: string; value?: string; children: ReactNode }) {
  return (
    <DropdownMenu.Sub>
      <DropdownMenu.SubTrigger className="flex h-7 select-none items-center gap-2 rounded-md px-2 outline-none data-[state=open]:bg-active data-highlighted:bg-active">
        <span className="flex-1 whitespace-nowrap">{label}</span>
        <span className="max-w-36 truncate text-muted">{value}</span>
        <ChevronRight className="size-3! text-faint" />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal>
        <DropdownMenu.SubContent sideOffset={4} collisionPadding={8} className={clsx(surface, "min-w-40 p-1")}>
          {children}
        </DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  );
}

export const MenuSeparator = () => <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;

export function MenuLabel({ children }: { children: ReactNode }) {
  return <DropdownMenu.Label className="truncate px-2 py-1 text-faint text-sm">{children}</DropdownMenu.Label>;
}

export function Popover({ trigger, label, align = "start", side, children }: Props & { label: string }) {
  return (
    <RadixPopover.Root>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          {...{ align, side }}
          aria-label={label}
          sideOffset={4}
          collisionPadding={8}
          className={clsx(surface, "w-80 p-3")}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}
