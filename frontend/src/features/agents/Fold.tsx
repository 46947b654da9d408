import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface Props {
  summary: ReactNode;
  /** For the summary's row. */
  className?: string;
  /** Rendered only while open. Without any, the row does not unfold. */
  children?: ReactNode;
}

export function Fold({ summary, className, children }: Props) {
  const [open, setOpen] = useState(false);
  const row = clsx("flex w-full items-center gap-2 text-left", className);
  if (!children) return <div className={row}>{summary}</div>;
  return (
    <div>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)} className={clsx(row, "hover:bg-hover")}>
        {summary}
        <ChevronRight className={clsx("size-3! text-faint transition-transform", open && "rotate-90")} />
      </button>
      {open && children}
    </div>
  );
}
