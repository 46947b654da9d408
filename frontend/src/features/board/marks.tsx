// The small signs that cards, columns and the panel share.
import clsx from "clsx";
import {
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  ListChecks,
  Shield,
  ShieldAlert,
  ShieldCheck,
  ShieldOff,
} from "lucide-react";
import type { Column, EntryState } from "@/api";
import { initials } from "@/lib/format";

export function ColumnIcon({ column, first }: { column: Column; first: boolean }) {
  if (column.unlisted) return <CircleHelp className="text-faint" />;
  if (column.done) return <CircleCheck className="text-ok" />;
  return first ? <CircleDashed className="text-faint" /> : <CircleDot className="text-accent-fg" />;
}

export const entries = {
  proven: { word: "Proven", icon: ShieldCheck, style: "text-ok", meaning: "It met the column's conditions on entry." },
  reported: {
    word: "Reported",
    icon: Shield,
    style: "text-muted",
    meaning: "Its history says that the checks passed. This app did not see them run.",
  },
  overridden: {
    word: "Overridden",
    icon: ShieldOff,
    style: "text-muted",
    meaning: "It was moved past the column's conditions.",
  },
  unproven: {
    word: "Unproven",
    icon: ShieldAlert,
    style: "text-danger",
    meaning: "There is no record that it met the column's conditions.",
  },
  earlier: {
    word: "Unchecked",
    icon: Shield,
    style: "text-muted",
    meaning: "It was here before the column had its conditions.",
  },
};

export function EntryMark({ state }: { state: EntryState }) {
  const { word, icon: Icon, style } = entries[state];
  return (
    <span className={clsx("inline-flex shrink-0 items-center gap-1 font-medium", style)}>
      <Icon className="size-3" />
      {word}
    </span>
  );
}

export function Avatar({ name }: { name: string }) {
  return (
    <span
      aria-hidden
      className="flex size-[18px] shrink-0 items-center justify-center rounded-full bg-active font-semibold text-[9px] text-muted tracking-tight"
    >
      {initials(name)}
    </span>
  );
}

export function ChecklistMark({ done, total }: { done: number; total: number }) {
  return (
    <span
      role="img"
      aria-label={`Checklist: ${done} of ${total}`}
      className="inline-flex h-5 items-center gap-1 px-0.5 text-muted text-xs tabular-nums"
    >
      <ListChecks className={clsx(done === total && "text-ok")} />
      {done}/{total}
    </span>
  );
}
