import clsx from "clsx";
import { CircleAlert, Info, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { formatAgo } from "@/lib/format";
import { useNow } from "@/lib/time";
import { type Tone, toneFill, toneText } from "./Badge";

/** The strip of controls at the top of a screen or panel. */
export function Toolbar({ className, children }: { className?: string; children: ReactNode }) {
  return <div className={clsx("flex h-10 shrink-0 items-center gap-2 border-b px-4", className)}>{children}</div>;
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

function Heading({ title, description, actions, large }: SectionProps & { large?: boolean }) {
  const Title = large ? "h2" : "h3";
  return (
    <div className="flex items-end gap-2">
      <div className="min-w-0 flex-1">
        <Title className={clsx("font-semibold", large && "text-xl tracking-tight")}>{title}</Title>
        {description && <p className="mt-0.5 text-muted">{description}</p>}
      </div>
      {actions}
    </div>
  );
}

/** A scrolling, centred column of Sections. */
export function Page({ children, ...heading }: SectionProps) {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-[800px] flex-col gap-8 p-8">
        <Heading {...heading} large />
        {children}
      </div>
    </div>
  );
}

export function Section({ children, ...heading }: SectionProps) {
  return (
    <section aria-label={heading.title} className="flex flex-col gap-3">
      <Heading {...heading} />
      {children}
    </section>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** The sentence that teaches the next step. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyProps) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center p-6 text-center">
      <span className="mb-3 flex size-10 items-center justify-center rounded-xl border bg-sunken text-muted">
        <Icon className="size-5" strokeWidth={1.5} />
      </span>
      <h2 className="font-semibold">{title}</h2>
      {children && <div className="wrap-anywhere mt-1 text-balance text-muted">{children}</div>}
      {actions && <div className="mt-4 flex gap-2">{actions}</div>}
    </div>
  );
}

/** Stands in for data that is not here: its error, or a spinner that quick loads never show. */
export function Loading({ error, label = "Loading" }: { error?: Error | null; label?: string }) {
  if (error) {
    return (
      <EmptyState icon={CircleAlert} title="This could not be shown">
        {error.message}
      </EmptyState>
    );
  }
  return (
    <div role="status" className="m-auto flex animate-[appear_200ms_300ms_backwards] items-center gap-2 p-6 text-faint">
      <LoaderCircle className="animate-spin" /> {label}…
    </div>
  );
}

interface CalloutProps {
  tone?: Tone;
  icon?: LucideIcon;
  /** Runs edge to edge, under a toolbar. */
  banner?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

export function Callout({ tone = "neutral", icon, banner, actions, children }: CalloutProps) {
  const Icon = icon ?? (tone === "danger" ? CircleAlert : Info);
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx(
        "flex shrink-0 items-start gap-2 py-1.5",
        toneFill[tone],
        banner ? "border-b px-4" : "rounded-md px-3",
      )}
    >
      <Icon className={clsx("mt-[5px]", toneText[tone])} />
      <div className="wrap-anywhere min-w-0 flex-1 py-0.5">{children}</div>
      {actions}
    </div>
  );
}

export function ErrorNote({ error }: { error?: Error | null }) {
  return error ? <Callout tone="danger">{error.message}</Callout> : null;
}

export function Ago({ time }: { time: string }) {
  const now = useNow(30_000);
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()} className="whitespace-nowrap">
      {formatAgo(time, now)}
    </time>
  );
}
