import clsx from "clsx";
import { Check, type LucideIcon } from "lucide-react";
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
