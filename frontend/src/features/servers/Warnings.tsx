import { ChevronRight } from "lucide-react";
import type { ServerList } from "@/api";
import { plural } from "@/lib/format";
import { ProblemList } from "@/ui";

/** The warnings that belong to no listed server. Errors are in the project's banner, above every screen. */
export function Warnings({ list }: { list: ServerList }) {
  const inRows = new Set(list.servers.flatMap(({ warnings }) => warnings));
  const warnings = list.problems.filter(({ warning, message }) => warning && !inRows.has(message));
  if (warnings.length === 0) return null;
  return (
    <details open className="group max-h-[35%] shrink-0 overflow-y-auto border-t bg-sunken">
      <summary className="flex h-8 select-none items-center gap-2 px-4 font-medium text-muted text-sm hover:text-fg [&::-webkit-details-marker]:hidden">
        <ChevronRight className="transition-transform group-open:rotate-90" />
        {plural(warnings.length, "warning")} about files
      </summary>
      <div className="px-4 pb-2">
        <ProblemList problems={warnings} />
      </div>
    </details>
  );
}
