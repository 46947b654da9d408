import clsx from "clsx";
import { Ban, Check, ChevronDown, CircleHelp, EyeOff, FileDiff, Play, Wrench } from "lucide-react";
import { useState } from "react";
import { type Decision, type Server, type ServerTool, useOpMutation } from "@/api";
import { plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import {
  Badge,
  Button,
  Callout,
  EmptyState,
  IconButton,
  Loading,
  Menu,
  MenuItem,
  MenuLabel,
  SearchInput,
  Segmented,
  Switch,
  VisibleText,
} from "@/ui";

const decisions = [
  { id: "ask", title: "Ask", icon: CircleHelp, tint: "" },
  { id: "allow", title: "Allow", icon: Check, tint: "text-ok" },
  { id: "deny", title: "Deny", icon: Ban, tint: "text-danger" },
] as const;

interface RowProps {
  tool: ServerTool;
  onDecide: (decision: Decision) => void;
  onTry: () => void;
}

function ToolRow({ tool, onDecide, onTry }: RowProps) {
  const { name, description, changed, filtered } = tool;
  const decision = changed ? "ask" : tool.decision;
  const options = decisions.map(({ id, title, tint }) => ({
    id,
    title: <span className={clsx(id === decision && tint)}>{title}</span>,
  }));
  return (
    <li aria-label={name} className="flex items-start gap-2 py-2 pr-2 pl-4 hover:bg-sunken">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <code title={tool.shared_name} className={clsx("truncate font-medium text-sm", filtered && "text-muted")}>
            <VisibleText text={name} />
          </code>
          {changed && <Badge tone="needs">Changed</Badge>}
        </div>
        {changed ? (
          <p className="wrap-anywhere whitespace-pre-wrap text-muted text-sm">
            <VisibleText text={description} />
          </p>
        ) : (
          <p className="truncate text-faint text-sm">{description || "No description"}</p>
        )}
      </div>
      <div className="mt-1 flex h-7 shrink-0 items-center gap-1">
        {filtered ? (
          <Badge icon={EyeOff} className="mr-2">
            Hidden by its entry
          </Badge>
        ) : (
          <>
            <Segmented label={`When an agent calls ${name}`} options={options} value={decision} onChange={onDecide} />
            <IconButton icon={Play} label={`Try ${name}`} onClick={onTry} />
          </>
        )}
      </div>
    </li>
  );
}

function NoTools({ server: { state } }: { server: Server }) {
  if (state === "connecting") return <Loading label="Connecting" />;
  return state === "connected" ? (
    <EmptyState icon={Wrench} title="This server offers no tools">
      Some servers list tools only when given a setting or a token. Its stderr may say which.
    </EmptyState>
  ) : (
    <EmptyState icon={Wrench} title="Not connected">
      Its tools are listed once it connects.
    </EmptyState>
  );
}

interface Props {
  server: Server;
  tools: ServerTool[];
  onTry: (tool: ServerTool) => void;
}

export function Tools({ server, tools, onTry }: Props) {
  const project = useProject();
  const share = useOpMutation("servers.share");
  const setDecision = useOpMutation("servers.setToolDecision");
  const [filter, setFilter] = useState("");
  const decide = (some: ServerTool[], decision: Decision) =>
    setDecision.mutate({ project, server: server.name, tools: some.map(({ name }) => name), decision });

  const wanted = filter.trim().toLowerCase();
  const shown = tools.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted));
  const callable = shown.filter(({ filtered }) => !filtered);
  const changed = tools.filter((tool) => tool.changed).length;
  return (
    <>
      <Switch
        className="shrink-0 border-b px-4 py-3"
        label={<span className="font-medium">Share with agents</span>}
        hint={
          server.shared
            ? "Agents see these tools on the exec server. Every call is logged."
            : "Agents see none of these tools until you share them."
        }
        checked={server.shared}
        onChange={(shared) => share.mutate({ project, name: server.name, shared })}
      />
      {changed > 0 && (
        <Callout banner tone="needs" icon={FileDiff}>
          {plural(changed, "tool has", "tools have")} a new description or schema since you allowed{" "}
          {changed === 1 ? "it, so it asks" : "them, so they ask"} again.
        </Callout>
      )}
      {tools.length === 0 ? (
        <NoTools server={server} />
      ) : (
        <>
          <div className="flex shrink-0 gap-2 pt-3 pr-2 pb-1 pl-4">
            <SearchInput
              label="Filter tools"
              className="flex-1"
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
            />
            <Menu
              align="end"
              trigger={
                <Button variant="ghost" disabled={callable.length === 0}>
                  Set all <ChevronDown />
                </Button>
              }
            >
              <MenuLabel>For the {plural(callable.length, "tool")} listed</MenuLabel>
              {decisions.map(({ id, title, icon }) => (
                <MenuItem key={id} icon={icon} onSelect={() => decide(callable, id)}>
                  {title}
                </MenuItem>
              ))}
            </Menu>
          </div>
          {shown.length === 0 && <p className="p-4 text-center text-muted">No tool's name or description matches.</p>}
          <ul aria-label="Tools" className="divide-y divide-line/60">
            {shown.map((tool) => (
              <ToolRow key={tool.name} tool={tool} onDecide={(to) => decide([tool], to)} onTry={() => onTry(tool)} />
            ))}
          </ul>
        </>
      )}
    </>
  );
}
