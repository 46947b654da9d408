import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** "needs" is amber, and means only "needs you". */
export type Tone = "neutral" | "accent" | "ok" | "danger" | "needs";

export const toneText: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent-fg",
  ok: "text-ok",
  danger: "text-danger",
  needs: "text-needs",
};

export const toneFill: Record<Tone, string> = {
  neutral: "bg-hover",
  accent: "bg-accent-soft",
  ok: "bg-ok-soft",
  danger: "bg-danger-soft",
  needs: "bg-needs-soft",
};

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  className?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, className, children }: Props) {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 align-middle font-medium font-sans text-xs",
        toneText[tone],
        toneFill[tone],
        className,
      )}
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}

/** A state as an icon, a word and a colour. LoaderCircle spins. */
export function StateLabel({ tone = "neutral", icon: Icon, className, children }: Props & { icon: LucideIcon }) {
  return (
    <span className={clsx("inline-flex shrink-0 items-center gap-1.5 align-top", toneText[tone], className)}>
      <Icon className={clsx(Icon === LoaderCircle && "animate-spin")} />
      {children}
    </span>
  );
}

export function ProgressBar({ done, total, label }: { done: number; total: number; label: string }) {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.min(done, total)}
      aria-valuemax={total}
      className="h-1 w-full overflow-hidden rounded-full bg-active"
    >
      <div className="h-full bg-accent transition-[width]" style={{ width: `${(100 * done) / (total || 1)}%` }} />
    </div>
  );
}
