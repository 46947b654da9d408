import clsx from "clsx";
import { Bot, Layers, PencilLine, TriangleAlert } from "lucide-react";
import { useProject } from "@/lib/project";
import { Badge, Switch, Table, type TableColumn, VisibleText } from "@/ui";
import { changeDraft, type Row, switched } from "./draft";
import { destinations, ServerStateLabel, targetOf, transportNames } from "./labels";

function OnOff({ row }: { row: Row }) {
  const project = useProject();
  return (
    // biome-ignore lint/a11y: it only keeps a click on the switch from selecting the row
    <div onClick={(event) => event.stopPropagation()}>
      <Switch
        hideLabel
        label={`Use ${row.name}`}
        checked={row.enabled}
        onChange={(on) => changeDraft(project, (edits) => switched(edits, row, on))}
      />
    </div>
  );
}

function Name({ row: { name, enabled, edit, server } }: { row: Row }) {
  return (
    <span className="@container flex items-center gap-2">
      <span
        title={name}
        className={clsx("truncate font-medium", !enabled && "text-muted", edit?.kind === "remove" && "line-through")}
      >
        <VisibleText text={name} />
      </span>
      {server?.shared && (
        <Bot role="img" aria-label="Shared with agents" className="@max-[120px]:hidden text-muted">
          <title>Shared with agents</title>
        </Bot>
      )}
      {!!server?.warnings.length && server.state === "connected" && (
        <TriangleAlert role="img" aria-label="Has warnings" className="@max-[120px]:hidden text-muted">
          <title>{server.warnings.join("\n")}</title>
        </TriangleAlert>
      )}
      {edit && server && (
        <Badge tone="accent" icon={PencilLine} className="@max-[180px]:px-1">
          <span className="@max-[180px]:sr-only">Unsaved</span>
        </Badge>
      )}
    </span>
  );
}

function Source({ row: { server, edit } }: { row: Row }) {
  const moved = edit?.spec && edit.destination !== server?.origin.destination && edit.destination;
  const shadows = server?.shadows.map(({ label }) => label).join(", ");
  return (
    <span className="@container flex items-center gap-2 text-muted text-sm">
      <span className="@[220px]:shrink-0 truncate" title={server?.source}>
        {moved ? destinations[moved].title : server?.origin.label}
      </span>
      {shadows && (
        <span className="flex min-w-3 items-center gap-1 text-faint" title={`Shadows ${shadows}`}>
          <Layers role="img" aria-label="shadows" className="size-3" />
          <span className="@max-[220px]:sr-only truncate">{shadows}</span>
        </span>
      )}
    </span>
  );
}

const columns: TableColumn<Row>[] = [
  { title: "On", hideTitle: true, width: 52, needs: 380, cell: (row) => <OnOff row={row} /> },
  { title: "Name", cell: (row) => <Name row={row} /> },
  { title: "State", width: 136, cell: (row) => <ServerStateLabel state={row.server?.state} /> },
  {
    title: "Transport",
    width: 80,
    needs: 620,
    cell: ({ spec }) => <span className="text-muted text-sm">{transportNames[spec.transport]}</span>,
  },
  {
    title: "Command or URL",
    width: 320,
    needs: 1040,
    cell: ({ spec, server, edit }) => (
      <code className="text-faint text-sm">
        {/* An unsaved entry may still hold its token. */}
        {server && !edit?.spec ? <VisibleText text={targetOf(spec)} /> : "—"}
      </code>
    ),
  },
  { title: "Source", needs: 520, cell: (row) => <Source row={row} /> },
  {
    title: "Tools",
    width: 64,
    needs: 420,
    align: "right",
    cell: ({ server }) => (
      <span className="text-muted text-sm">{server?.state === "connected" ? server.tool_count : "—"}</span>
    ),
  },
];

export function ServerTable(props: { rows: Row[]; selected?: string; onSelect: (key: string) => void }) {
  return (
    <Table
      label="MCP servers"
      primary
      columns={columns}
      rows={props.rows}
      rowKey={(row) => row.key}
      selected={props.selected}
      onSelect={(row) => props.onSelect(row.key)}
    />
  );
}
