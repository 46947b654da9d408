import { Tooltip as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Kbd } from "./Kbd";

interface Props {
  content: ReactNode;
  keys?: string;
  side?: "top" | "right" | "bottom" | "left";
  children: ReactElement;
}

export function Tooltip({ content, keys, side = "bottom", children }: Props) {
  if (!content) return children;
  return (
    <Radix.Provider delayDuration={450} disableHoverableContent>
      <Radix.Root>
        {/* Focus that returns from a dialog must not raise a tooltip, which would swallow the next Escape. */}
        <Radix.Trigger asChild onFocus={(event) => event.relatedTarget || event.preventDefault()}>
          {children}
        </Radix.Trigger>
        <Radix.Portal>
          <Radix.Content
            side={side}
            sideOffset={6}
            collisionPadding={8}
            className="wrap-anywhere pointer-events-none z-50 flex max-w-sm animate-appear items-center gap-2 rounded-md border bg-raised px-2 py-1 text-sm shadow-pop"
          >
            <div>{content}</div>
            {keys && <Kbd keys={keys} />}
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
    </Radix.Provider>
  );
}
