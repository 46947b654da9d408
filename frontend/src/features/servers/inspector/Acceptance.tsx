import { Hand } from "lucide-react";
import { useEffect, useState } from "react";
import { type Server, useOpMutation } from "@/api";
import { useProject } from "@/lib/project";
import { Button, Callout } from "@/ui";
import { changeDraft, type Row, switched } from "../draft";
import { Details } from "./Details";

const WAKE_MS = 500;

/** Key it by the digest: the button then sleeps after each change, so a click never accepts what was not seen. */
export function Acceptance({ row, server }: { row: Row; server: Server }) {
  const project = useProject();
  const accept = useOpMutation("servers.accept");
  const [awake, setAwake] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setAwake, WAKE_MS, true);
    return () => clearTimeout(timer);
  }, []);
  const local = server.transport === "stdio";
  return (
    <>
      <Callout banner tone="needs" icon={Hand}>
        This entry is new or has changed.{" "}
        {local
          ? "Accept it only if you trust this command: it runs as you."
          : "Its URL is not contacted until you accept it."}
      </Callout>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section aria-label="What you would accept" tabIndex={0} className="min-h-0 overflow-y-auto">
        <Details server={server} />
      </section>
      <div className="flex shrink-0 justify-end gap-2 border-t px-4 py-3">
        {row.enabled && (
          <Button onClick={() => changeDraft(project, (edits) => switched(edits, row, false))}>Switch off</Button>
        )}
        <Button
          variant="primary"
          disabled={!awake}
          busy={accept.isPending}
          onClick={() => accept.mutate({ project, name: server.name, digest: server.digest })}
        >
          {local ? "Accept and start" : "Accept and connect"}
        </Button>
      </div>
    </>
  );
}
