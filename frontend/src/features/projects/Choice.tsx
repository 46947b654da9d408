import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui";

/** One of the set-up's few choices, with its name in the margin. */
export function Choice({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex gap-3 py-3 first:pt-0 last:pb-0">
      <h3 className="w-16 shrink-0 font-semibold">{title}</h3>
      <div className="flex min-w-0 flex-1 flex-col gap-1">{children}</div>
    </section>
  );
}

interface UnfoldProps {
  open: boolean;
  onChange: (open: boolean) => void;
  children: ReactNode;
}

/** The step from a plain choice to its whole list. */
export function Unfold({ open, onChange, children }: UnfoldProps) {
  return (
    <Button
      size="sm"
      variant="ghost"
      data-repeats
      aria-expanded={open}
      icon={open ? ChevronDown : ChevronRight}
      className="-my-0.5"
      onClick={() => onChange(!open)}
    >
      {children}
    </Button>
  );
}
