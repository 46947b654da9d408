import clsx from "clsx";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";

interface Props {
  /** The name under which its size is remembered. */
  id: string;
  label: string;
  side?: "right" | "bottom";
  defaultSize?: number;
  minSize?: number;
  children: ReactNode;
}

const MAX_SHARE = 0.65;
const steps: Record<string, number> = { ArrowLeft: 24, ArrowUp: 24, ArrowRight: -24, ArrowDown: -24 };

/** A resizable panel, as the last child of a flex row (or column, at the bottom). It always leaves room beside it. */
export function Panel({ id, label, side = "right", defaultSize = 480, minSize = 320, children }: Props) {
  const right = side === "right";
  const panel = useRef<HTMLElement>(null);
  const [size, setSize] = useState(() => Number(localStorage.getItem(`panel.${id}`)) || defaultSize);
  const resize = (wanted: number) => {
    const parent = panel.current?.parentElement;
    const room = (right ? parent?.clientWidth : parent?.clientHeight) ?? 0;
    const next = Math.round(Math.max(minSize, Math.min(wanted, room * MAX_SHARE)));
    localStorage.setItem(`panel.${id}`, String(next));
    setSize(next);
  };
  const drag = (event: PointerEvent) => {
    const box = panel.current?.getBoundingClientRect();
    if (!box || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    resize(right ? box.right - event.clientX : box.bottom - event.clientY);
  };
  const step = (event: KeyboardEvent) => {
    const by = steps[event.key];
    if (!by) return;
    event.preventDefault();
    resize(size + by);
  };
  const max = `${MAX_SHARE * 100}%`;
  return (
    <section
      ref={panel}
      aria-label={label}
      style={right ? { width: size, maxWidth: max } : { height: size, maxHeight: max }}
      className={clsx("relative flex min-h-0 shrink-0 flex-col bg-surface", right ? "border-l" : "border-t")}
    >
      <hr
        tabIndex={0}
        aria-label={`Resize ${label}`}
        aria-orientation={right ? "vertical" : "horizontal"}
        aria-valuenow={size}
        aria-valuemin={minSize}
        aria-valuemax={right ? innerWidth : innerHeight}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={drag}
        onKeyDown={step}
        onDoubleClick={() => resize(defaultSize)}
        className={clsx(
          "absolute z-20 touch-none border-0 outline-none transition-colors hover:bg-accent/50 focus-visible:bg-accent",
          right ? "-left-0.5 h-full w-1 cursor-col-resize" : "-top-0.5 h-1 w-full cursor-row-resize",
        )}
      />
      {children}
    </section>
  );
}
