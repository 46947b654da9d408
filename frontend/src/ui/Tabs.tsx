import clsx from "clsx";
import { Tabs as Radix, ToggleGroup } from "radix-ui";
import type { ReactNode } from "react";

interface Choice<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

interface TabsProps<T> extends Choice<T> {
  tabs: { id: T; title: ReactNode; count?: number }[];
  /** Sits at the end of the tab row. */
  aside?: ReactNode;
  className?: string;
  /** The content of the chosen tab. */
  children: ReactNode;
}

export function Tabs<T extends string>({ label, value, onChange, tabs, aside, className, children }: TabsProps<T>) {
  return (
    <Radix.Root
      value={value}
      onValueChange={(id) => onChange(id as T)}
      className={clsx("flex min-h-0 flex-1 flex-col", className)}
    >
      <div className="flex h-10 shrink-0 items-center gap-2 border-b px-3">
        <Radix.List aria-label={label} className="flex flex-1 gap-1">
          {tabs.map(({ id, title, count }) => (
            <Radix.Trigger
              key={id}
              value={id}
              className="flex h-7 items-center gap-1.5 whitespace-nowrap rounded-md px-2.5 font-medium text-muted hover:text-fg aria-selected:bg-hover aria-selected:text-fg"
            >
              {title}
              {!!count && <span className="text-faint text-sm tabular-nums">{count}</span>}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {aside}
      </div>
      <Radix.Content value={value} className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** One of a few choices, side by side. */
export function Segmented<T extends string>(props: Choice<T> & { options: { id: T; title: ReactNode }[] }) {
  return (
    <ToggleGroup.Root
      type="single"
      role="radiogroup"
      aria-label={props.label}
      value={props.value}
      onValueChange={(id) => id && props.onChange(id as T)}
      className="inline-flex h-7 w-fit shrink-0 rounded-md bg-hover p-0.5"
    >
      {props.options.map(({ id, title }) => (
        <ToggleGroup.Item
          key={id}
          value={id}
          className="flex items-center gap-1.5 rounded-[5px] px-2.5 font-medium text-muted text-sm hover:text-fg aria-checked:bg-surface aria-checked:text-fg aria-checked:shadow-card aria-checked:ring-1 aria-checked:ring-line-strong dark:aria-checked:bg-line-strong"
        >
          {title}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
