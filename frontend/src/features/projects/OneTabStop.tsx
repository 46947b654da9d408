import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";

interface Props {
  label: string;
  className: string;
  children: ReactNode;
}

/** A group of checkboxes that Tab passes in one step. The arrow keys, Home and End move within it. */
export function OneTabStop({ label, className, children }: Props) {
  const group = useRef<HTMLFieldSetElement>(null);
  const [current, setCurrent] = useState(0);
  const boxes = () => [...(group.current?.querySelectorAll<HTMLElement>("input[type=checkbox]") ?? [])];
  useLayoutEffect(() => {
    const all = boxes();
    const stop = all[current] ?? all[0];
    for (const box of all) box.tabIndex = box === stop ? 0 : -1;
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const all = boxes();
    const [next, previous] = [current + 1, current - 1];
    const targets = {
      ArrowDown: next,
      ArrowRight: next,
      ArrowUp: previous,
      ArrowLeft: previous,
      Home: 0,
      End: all.length - 1,
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    all[targets[event.key as keyof typeof targets]]?.focus();
  };
  return (
    <fieldset
      ref={group}
      aria-label={label}
      className={`min-w-0 ${className}`}
      onFocus={({ target }) => setCurrent(Math.max(0, boxes().indexOf(target)))}
      onKeyDown={onKeyDown}
    >
      {children}
    </fieldset>
  );
}
