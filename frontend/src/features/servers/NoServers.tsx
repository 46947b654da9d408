import { Blocks } from "lucide-react";
import { useOp } from "@/api";
import { plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import { Button, EmptyState } from "@/ui";

export function NoServers({ onOpen }: { onOpen: (dialog: "add" | "paste" | "inherit") => void }) {
  const sources = useOp("servers.inherited", { project: useProject() }, { fresh: true }).data ?? [];
  const found = sources.filter(({ enabled, servers }) => !enabled && servers.length > 0);
  const count = found.reduce((sum, { servers }) => sum + servers.length, 0);
  const actions = (
    <>
      {count > 0 && (
        <Button variant="primary" keys="i" onClick={() => onOpen("inherit")}>
          Preview {plural(count, "server")}
        </Button>
      )}
      <Button variant={count > 0 ? "secondary" : "primary"} keys="p" onClick={() => onOpen("paste")}>
        Paste a config
      </Button>
      <Button keys="c" onClick={() => onOpen("add")}>
        Fill in a form
      </Button>
    </>
  );
  return (
    <EmptyState icon={Blocks} title="No MCP servers yet" actions={actions}>
      Paste the JSON from a server's README: its token goes to your keychain, and agents ask before they call its tools.{" "}
      {count > 0
        ? `Or inherit what you set up in ${new Intl.ListFormat("en").format(found.map(({ tool }) => tool))}.`
        : "Servers in .mcp.json, Cursor and VS Code appear here by themselves."}
    </EmptyState>
  );
}
