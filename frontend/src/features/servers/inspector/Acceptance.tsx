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
        {local
          ? "New or changed. If you accept it, this command runs as you."
          : "New or changed. This URL is not contacted until you accept it."}
      </Callout>
      {/* The buttons come last and scroll with the rest, so that nothing they cover is below them. */}
      <div className="min-h-0 flex-1 overflow-y-auto">
        <Details server={server} />
        <div className="flex gap-2 px-4 pt-1 pb-4">
          <Button
            variant="primary"
            aria-disabled={!awake}
            className="aria-disabled:opacity-50"
            busy={accept.isPending}
            onClick={() => awake && accept.mutate({ project, name: server.name, digest: server.digest })}
          >
            {local ? "Accept and start" : "Accept and connect"}
          </Button>
          {row.enabled && (
            <Button onClick={() => changeDraft(project, (edits) => switched(edits, row, false))}>Switch off</Button>
          )}
        </div>
      </div>
    </>
  );
}
