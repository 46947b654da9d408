import {
  CircleDashed,
  Ellipsis,
  Globe,
  KeyRound,
  LogOut,
  Pencil,
  Power,
  PowerOff,
  RotateCw,
  Trash2,
  Undo2,
  X,
} from "lucide-react";
import { useState } from "react";
import { type Server, type ServerEdit, type ServerTool, useOp, useOpMutation } from "@/api";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import {
  Button,
  Callout,
  EmptyState,
  IconButton,
  Loading,
  Menu,
  MenuItem,
  MenuSeparator,
  Tabs,
  Toolbar,
  toast,
  VisibleText,
} from "@/ui";
import { changeDraft, type Row, removed, stage, switched, unstage } from "../draft";
import { describeEdit, destinations, ServerStateLabel } from "../labels";
import { TryDialog } from "../try/TryDialog";
import { Acceptance } from "./Acceptance";
import { Attention } from "./Attention";
import { Details } from "./Details";
import { Stderr } from "./Stderr";
import { Tools } from "./Tools";

interface Props {
  row: Row;
  onEdit: () => void;
  onClose: () => void;
}

function Header({ row, onEdit, onClose }: Props) {
  const project = useProject();
  const { server } = row;
  const ref = { project, name: row.key };
  const reconnect = useOpMutation("servers.reconnect");
  const signOut = useOpMutation("servers.signOut");
  const live = !!server?.enabled && server.accepted;
  useHotkey("r", () => reconnect.mutate(ref), { label: "Reconnect the server", group: "MCP servers", enabled: live });
  const change = (how: (edits: ServerEdit[]) => ServerEdit[]) => () => changeDraft(project, how);
  // Values are marked in the review, which shows only the entries that are being saved.
  const chooseSecrets = () => {
    changeDraft(project, (edits) => stage(edits, { kind: "put", name: row.key, replace: row.key, spec: row.spec }));
    toast("Press Review and save, and tick the values that are secret.");
  };
  return (
    <Toolbar className="gap-1! pr-2!">
      <h2 className="truncate font-semibold">
        <VisibleText text={row.name} />
      </h2>
      <ServerStateLabel state={server?.state} className="mr-auto pl-2 text-sm" />
      {live && <IconButton icon={RotateCw} label="Reconnect" keys="r" onClick={() => reconnect.mutate(ref)} />}
      <IconButton icon={Pencil} label="Edit" keys="e" onClick={onEdit} />
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More" />}>
        <MenuItem
          icon={row.enabled ? PowerOff : Power}
          onSelect={change((edits) => switched(edits, row, !row.enabled))}
        >
          {row.enabled ? "Switch off" : "Switch on"}
        </MenuItem>
        {server?.enabled && !server.origin.destination && !row.edit?.spec && (
          <MenuItem icon={Globe} onSelect={change((edits) => switched(edits, row, false, "user"))}>
            Switch off in all projects
          </MenuItem>
        )}
        {server?.accepted && server.origin.destination && !row.edit && (
          <MenuItem icon={KeyRound} onSelect={chooseSecrets}>
            Mark a value as secret…
          </MenuItem>
        )}
        {server?.signed_in && (
          <MenuItem icon={LogOut} onSelect={() => signOut.mutate(ref)}>
            Sign out
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onSelect={change((edits) => removed(edits, row))}>
          Remove
        </MenuItem>
      </Menu>
      <IconButton icon={X} label="Close the inspector" keys="escape" onClick={onClose} />
    </Toolbar>
  );
}

type Tab = "tools" | "details" | "stderr";

/** The tab that says most about a state. Connecting says nothing new, so retries do not flip it. */
function tabFor({ state }: Server, stderr: string): Tab | undefined {
  if (state === "connecting") return undefined;
  if (state === "connected") return "tools";
  return state === "failed" && stderr ? "stderr" : "details";
}

function Accepted({ row, server, onEdit }: { row: Row; server: Server; onEdit: () => void }) {
  const { data, error } = useOp("servers.inspect", { project: useProject(), name: server.name });
  const [chosen, setChosen] = useState<Tab>();
  const [suggested, setSuggested] = useState<Tab>("tools");
  const [trying, setTrying] = useState<ServerTool>();
  if (!data) return <Loading error={error} />;
  const fitting = tabFor(server, data.stderr) ?? suggested;
  if (fitting !== suggested) setSuggested(fitting);
  const tab = chosen ?? fitting;
  const tabs = [
    { id: "tools" as const, title: "Tools", count: server.tool_count },
    { id: "details" as const, title: "Details" },
    { id: "stderr" as const, title: "Stderr" },
  ];
  return (
    <>
      <Attention row={row} server={server} onEdit={onEdit} />
      <Tabs label="About the server" tabs={tabs} value={tab} onChange={setChosen}>
        {tab === "tools" && <Tools server={server} tools={data.tools} onTry={setTrying} />}
        {tab === "details" && <Details server={server} implementation={data.implementation} />}
        {tab === "stderr" && <Stderr server={server} text={data.stderr} />}
      </Tabs>
      {trying && <TryDialog server={server.name} tool={trying} onClose={() => setTrying(undefined)} />}
    </>
  );
}

export function Inspector(props: Props) {
  const project = useProject();
  const { row, onEdit } = props;
  const { server, edit } = row;
  const change = edit && describeEdit(edit, !!server);
  const undo = (
    <Button size="sm" icon={Undo2} onClick={() => changeDraft(project, (edits) => unstage(edits, row.key))}>
      Undo
    </Button>
  );
  return (
    <>
      <Header {...props} />
      {change && (
        <Callout banner tone="accent" icon={change.icon} actions={undo}>
          Unsaved change: <span className="font-medium">{change.word}</span>.
          {server && edit.spec && " Below is the saved entry."}
        </Callout>
      )}
      {!server && (
        <EmptyState
          icon={CircleDashed}
          title="Save to connect"
          actions={<Button onClick={onEdit}>Edit the entry</Button>}
        >
          Its tools appear here once it is saved and connected.
          {edit?.destination && (
            <p className="mt-2 text-faint text-sm">Goes to: {destinations[edit.destination].title}</p>
          )}
        </EmptyState>
      )}
      {server?.state === "waiting" && <Acceptance key={server.digest} row={row} server={server} />}
      {server && server.state !== "waiting" && <Accepted row={row} server={server} onEdit={onEdit} />}
    </>
  );
}
