import { Braces, Import, Plus, SearchX } from "lucide-react";
import { useRef, useState } from "react";
import { useOp } from "@/api";
import { plural } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { navigate, useRoute } from "@/lib/route";
import { Button, EmptyState, Loading, Panel, SearchInput, Toolbar } from "@/ui";
import { DraftBar } from "./DraftBar";
import { type Row, rowsOf, useDraft } from "./draft";
import { EditDialog } from "./edit/EditDialog";
import { PasteDialog } from "./edit/PasteDialog";
import { InheritDialog } from "./InheritDialog";
import { Inspector } from "./inspector/Inspector";
import { targetOf } from "./labels";
import { NoServers } from "./NoServers";
import { ServerTable } from "./ServerTable";
import { Warnings } from "./Warnings";

const group = "MCP servers";

function matches({ name, spec, server }: Row, filter: string) {
  return `${name} ${targetOf(spec)} ${server?.origin.label ?? ""}`.toLowerCase().includes(filter.trim().toLowerCase());
}

export default function ServersScreen() {
  const project = useProject();
  const { data, error } = useOp("servers.list", { project });
  const edits = useDraft(project);
  const { item } = useRoute();
  const [filter, setFilter] = useState("");
  const [dialog, setDialog] = useState<"add" | "paste" | "inherit" | Row>();
  const field = useRef<HTMLInputElement>(null);

  const rows = rowsOf(data?.servers ?? [], edits);
  const shown = rows.filter((row) => matches(row, filter));
  const selected = rows.find((row) => row.key === item);
  const select = (key?: string) => navigate({ item: key }, { replace: true });
  const close = () => setDialog(undefined);
  const staged = (key: string) => {
    close();
    setFilter("");
    select(key);
  };

  useHotkey("c", () => setDialog("add"), { label: "Add a server", group });
  useHotkey("p", () => setDialog("paste"), { label: "Paste a server's JSON", group });
  useHotkey("i", () => setDialog("inherit"), { label: "Inherit from other tools", group });
  useHotkey("e", () => setDialog(selected), { label: "Edit the server", group, enabled: !!selected });
  useHotkey("/", () => field.current?.select(), { label: "Filter servers", group });
  useHotkey("escape", () => select(), { label: "Close the inspector", group, enabled: !!selected });

  if (!data) return <Loading error={error} />;
  const enabled = data.servers.filter((server) => server.enabled);
  const connected = enabled.filter(({ state }) => state === "connected");
  const tools = connected.reduce((sum, server) => sum + server.tool_count, 0);
  return (
    <>
      <Toolbar>
        <h2 className="whitespace-nowrap font-semibold">MCP servers</h2>
        <span className="min-w-0 flex-1 truncate pl-1 text-faint text-sm tabular-nums">
          {enabled.length > 0 && (
            <span className="max-[1100px]:hidden">
              {connected.length} of {enabled.length} connected · {plural(tools, "tool")}
            </span>
          )}
        </span>
        {rows.length > 0 && (
          <SearchInput
            ref={field}
            label="Filter servers"
            className="w-48"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        )}
        <Button variant="ghost" icon={Import} onClick={() => setDialog("inherit")}>
          Inherit
        </Button>
        <Button variant="ghost" icon={Braces} onClick={() => setDialog("paste")}>
          Paste JSON
        </Button>
        <Button icon={Plus} onClick={() => setDialog("add")}>
          Add server
        </Button>
      </Toolbar>
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          {rows.length === 0 && <NoServers onOpen={setDialog} />}
          {rows.length > 0 && shown.length === 0 && (
            <EmptyState icon={SearchX} title="No server matches">
              The filter looks at the name, the command or URL, and the source.
            </EmptyState>
          )}
          {shown.length > 0 && <ServerTable rows={shown} selected={item} onSelect={select} />}
          <Warnings list={data} />
        </div>
        {selected && (
          <Panel id="servers" label="Server" defaultSize={Math.max(380, Math.round(innerWidth * 0.37))} minSize={380}>
            <Inspector key={selected.key} row={selected} onEdit={() => setDialog(selected)} onClose={() => select()} />
          </Panel>
        )}
      </div>
      {edits.length > 0 && <DraftBar edits={edits} rows={rows} onSaved={() => select(selected?.name)} />}
      {dialog === "add" && <EditDialog rows={rows} onStaged={staged} onClose={close} />}
      {typeof dialog === "object" && <EditDialog row={dialog} rows={rows} onStaged={staged} onClose={close} />}
      {dialog === "paste" && <PasteDialog rows={rows} onStaged={staged} onClose={close} />}
      {dialog === "inherit" && <InheritDialog onClose={close} />}
    </>
  );
}
