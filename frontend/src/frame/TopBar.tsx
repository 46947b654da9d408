import { Bot, ChevronDown, Copy, Inbox, Settings, Sparkles, X } from "lucide-react";
import { copyText, type Project, useOp } from "@/api";
import { useWaiting } from "@/features/inbox";
import { closeProject, offerSetup } from "@/features/projects";
import { summary, TerminalList, useTerminalAgents } from "@/features/terminals";
import { baseName, plural } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { formatRoute, navigate } from "@/lib/route";
import type { Screen } from "@/lib/screen";
import { Ago, Button, IconButton, Menu, MenuItem, MenuLabel, MenuSeparator, Popover, SlotPlace } from "@/ui";
import { screens } from "./screens";

function GoTo({ screen }: { screen: Screen }) {
  const go = () => navigate({ screen: screen.id });
  useHotkey(screen.keys ?? [], go, {
    label: `Go to ${screen.settings ? "Settings: " : ""}${screen.title}`,
    group: "Go to",
  });
  return null;
}

function ProjectMenu({ project }: { project: Project }) {
  return (
    <Menu
      trigger={
        <button
          type="button"
          aria-label={`${project.name}: project menu`}
          className="flex h-7 min-w-16 max-w-48 items-center gap-1 rounded-md px-2 font-semibold hover:bg-active"
        >
          <span className="truncate">{project.name}</span>
          <ChevronDown className="size-3 text-faint" />
        </button>
      }
    >
      <MenuLabel>{project.root}</MenuLabel>
      <MenuItem icon={Copy} onSelect={() => copyText(project.root)}>
        Copy path
      </MenuItem>
      <MenuItem icon={Sparkles} onSelect={() => offerSetup(project.root, "lists")}>
        Find actions and rules…
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={X} onSelect={() => closeProject(project)}>
        Close project
      </MenuItem>
    </Menu>
  );
}

function Agents() {
  const clients = useOp("app.status", {}).data?.clients ?? [];
  const terminals = useTerminalAgents();
  const doing = summary(terminals);
  return (
    <Popover
      label="Connected agents"
      align="end"
      trigger={
        <Button
          variant="ghost"
          icon={Bot}
          aria-label={doing ? `Agents: ${doing}` : `${plural(clients.length, "agent")} connected`}
        >
          {doing || clients.length}
          {!doing && <span className="max-xl:hidden">connected</span>}
        </Button>
      }
    >
      <TerminalList agents={terminals} />
      {doing && clients.length > 0 && (
        <p className="mb-2 border-t pt-2 text-faint text-sm">Callers of the exec server</p>
      )}
      {!doing && clients.length === 0 && (
        <p className="text-muted">An agent appears here once it calls the exec server.</p>
      )}
      <ul className="flex flex-col gap-2">
        {clients.map((client) => (
          <li key={`${client.name} ${client.project} ${client.last_seen}`} className="flex items-center gap-2">
            <span className="size-1.5 shrink-0 rounded-full bg-ok" />
            <span className="truncate font-medium">{client.name}</span>
            <span className="flex-1 truncate text-muted">{baseName(client.project ?? "")}</span>
            <span className="text-faint text-sm">
              <Ago time={client.last_seen} />
            </span>
          </li>
        ))}
      </ul>
      <a href={formatRoute({ screen: "connect" })} className="mt-3 block w-fit font-medium text-accent-fg">
        Connect an agent
      </a>
    </Popover>
  );
}

export function TopBar({ project, screen }: { project?: Project; screen?: Screen }) {
  const waiting = useWaiting().total;
  if (!project) return <header className="flex items-center px-2 font-semibold">Runboard</header>;
  return (
    <header className="flex items-center gap-1 pr-2">
      <ProjectMenu project={project} />
      <nav aria-label="Screens" className="flex gap-0.5">
        {screens
          .filter(({ settings, hidden }) => !settings && !hidden)
          .map(({ id, title, icon: Icon }) => (
            <a
              key={id}
              href={formatRoute({ screen: id, project: project.root })}
              draggable={false}
              aria-current={id === screen?.id ? "page" : undefined}
              className="flex h-7 cursor-default items-center gap-1.5 whitespace-nowrap rounded-md px-2.5 font-medium text-muted hover:text-fg aria-[current]:bg-active aria-[current]:text-fg"
            >
              <Icon className="max-[1100px]:hidden" />
              {title}
            </a>
          ))}
      </nav>
      <SlotPlace name="search" className="flex min-w-8 flex-1 items-center justify-end gap-1 px-1" />
      <Agents />
      <Button
        variant={waiting ? "needs" : "ghost"}
        icon={Inbox}
        aria-current={screen?.id === "inbox" ? "page" : undefined}
        className={waiting ? "ring-1 ring-needs-solid/50 ring-inset" : "aria-[current]:bg-active"}
        onClick={() => navigate({ screen: "inbox", item: undefined })}
      >
        {waiting ? `Needs you · ${waiting}` : "Inbox"}
      </Button>
      <span role="status" className="sr-only">
        {waiting > 0 && `${plural(waiting, "thing waits", "things wait")} for you`}
      </span>
      <IconButton
        icon={Settings}
        label="Settings"
        keys="mod+,"
        className={screen?.settings ? "bg-active" : undefined}
        onClick={() => navigate({ screen: "settings" })}
      />
      {screens.map((target) => (
        <GoTo key={target.id} screen={target} />
      ))}
    </header>
  );
}
