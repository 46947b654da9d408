import { PencilLine } from "lucide-react";
import { useEffect } from "react";
import { plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import { formatRoute, useRoute } from "@/lib/route";
import { useStore } from "@/lib/store";
import { Slot } from "@/ui";
import { drafts } from "./draft";

/** Keeps unsaved changes to the server list in sight from every other screen, and asks before a reload drops them. */
export default function UnsavedServers() {
  const unsaved = [...useStore(drafts)].filter(([, edits]) => edits.length > 0);
  const current = useProject();
  const { screen } = useRoute();
  const any = unsaved.length > 0;
  useEffect(() => {
    if (!any) return;
    const ask = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [any]);

  const [project, edits] = unsaved.find(([root]) => root !== current || screen !== "servers") ?? [];
  if (!edits) return null;
  return (
    <Slot name="status">
      <a
        href={formatRoute({ screen: "servers", project })}
        title={project}
        className="flex items-center gap-1.5 whitespace-nowrap text-accent-fg hover:underline"
      >
        <PencilLine className="size-3" />
        {plural(edits.length, "unsaved server change")}
      </a>
    </Slot>
  );
}
