import type { ReactNode } from "react";

/** A titled part of a side panel, such as the open card. */
export function Part({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-2">
      <div className="flex h-6 items-center gap-1">
        <h3 className="flex-1 font-medium text-muted text-sm">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}
