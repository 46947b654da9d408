import { useMemo } from "react";
import { type ServerEdit, useOp } from "@/api";
import { useProject } from "@/lib/project";
import { useDebounced } from "@/lib/time";

/** What saving these edits alone would do, following them while they are typed. */
export function usePreview(edits: ServerEdit[]) {
  const project = useProject();
  const settled = useDebounced(JSON.stringify(edits), 250);
  const input = useMemo(() => ({ project, edits: JSON.parse(settled) as ServerEdit[] }), [project, settled]);
  const { data } = useOp("servers.preview", input.edits.length > 0 ? input : null, { fresh: true, keepPrevious: true });
  return edits.length > 0 ? data : undefined;
}
