import { DoorOpen } from "lucide-react";
import type { Run } from "@/api";
import { Callout, VisibleText } from "@/ui";

/** The commands of a confined run that left the sandbox, and who let each out. */
export function Exits({ run: { exits } }: { run: Run }) {
  if (!exits?.length) return null;
  return (
    <Callout banner icon={DoorOpen}>
      <ul aria-label="Ran outside the sandbox" className="flex max-h-28 flex-col gap-1 overflow-y-auto">
        {exits.map(({ command, allowed_by }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a run may repeat a command, and the list never changes
          <li key={index} className="flex items-baseline gap-2">
            <code title={command} className="truncate text-sm">
              <VisibleText text={command} />
            </code>
            <span className="max-w-3/4 shrink-0 truncate text-muted">
              <VisibleText text={`ran outside the sandbox, allowed by ${allowed_by}`} />
            </span>
          </li>
        ))}
      </ul>
    </Callout>
  );
}
