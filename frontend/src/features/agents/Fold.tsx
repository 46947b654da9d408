import clsx from "clsx";
import { ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";

/** The classes of a line of the conversation, and of what unfolds beneath it. */
export const row = "h-6 rounded-md px-1.5 text-muted text-sm";
export const detail = "mt-0.5 mr-1.5 mb-1.5 ml-7 flex flex-col gap-1.5";

export function Line({ icon: Icon, text }: { icon: LucideIcon; text: string }) {
  return (
    <>
      <Icon className="text-faint" />
      <span className="min-w-0 flex-1 truncate">{text}</span>
    </>
  );
}

interface Props {
  summary: ReactNode;
  /** Stands beneath the summary while it is closed. */
  preview?: ReactNode;
  /** For the summary's row. */
  className?: string;
  /** Rendered only while open. Without any, the row does not unfold. */
  children?: ReactNode;
}

export function Fold({ summary, preview, className, children }: Props) {
  const [open, setOpen] = useState(false);
  const classes = clsx("flex w-full items-center gap-2 text-left", className);
  if (!children) return <div className={classes}>{summary}</div>;
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={clsx(classes, "hover:bg-hover")}
      >
        {summary}
        <ChevronRight className={clsx("size-3! text-faint transition-transform", open && "rotate-90")} />
      </button>
      {open ? children : preview}
    </div>
  );
}
