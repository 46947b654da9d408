import { FolderOpen, Globe, Monitor, Moon, Power, Sun } from "lucide-react";
import { bridge, call, isCode, openURL, type Theme, useOp } from "@/api";
import { chooseProject } from "@/features/projects";
import { saveSettings } from "@/features/settings";
import { useHotkey } from "@/lib/hotkeys";
import { confirm, Menu, MenuItem, MenuLabel, MenuSeparator, toastError } from "@/ui";

async function quit() {
  try {
    await call("app.quit", {});
  } catch (error) {
    if (!isCode(error, "conflict")) return toastError(error);
    const question = { title: "Quit Runboard?", message: (error as Error).message, action: "Quit", danger: true };
    if (await confirm(question)) await call("app.quit", { force: true }).catch(toastError);
  }
}

function openInBrowser() {
  call("app.show", { browser: true }).then((shown) => openURL(shown.browser_url ?? ""), toastError);
}

const themes = [
  { id: "system", title: "System theme", icon: Monitor },
  { id: "light", title: "Light theme", icon: Sun },
  { id: "dark", title: "Dark theme", icon: Moon },
] satisfies { id: Theme; [more: string]: unknown }[];

export function AppMenu() {
  const version = useOp("app.status", {}).data?.version;
  const theme = useOp("app.settings", {}).data?.theme;
  const quitKeys = bridge && "mod+q";
  useHotkey(quitKeys ?? [], quit, { label: "Quit Runboard", group: "App", whileTyping: true, inDialog: true });
  return (
    <Menu
      trigger={
        <button type="button" aria-label="Runboard menu" className="rounded-lg p-1.5 hover:bg-active">
          <svg viewBox="5 5 23 22" aria-hidden="true" className="size-5 fill-fg">
            <rect x="7" y="8" width="3.5" height="16" rx="1.5" opacity=".5" />
            <path d="M14 9.6c0-1.2 1.3-1.9 2.3-1.3l9.4 6.4c.9.6.9 2 0 2.6l-9.4 6.4c-1 .6-2.3-.1-2.3-1.3z" />
          </svg>
        </button>
      }
    >
      <MenuLabel>Runboard {version}</MenuLabel>
      <MenuItem icon={FolderOpen} keys="mod+o" onSelect={chooseProject}>
        Open a project…
      </MenuItem>
      {bridge && (
        <MenuItem icon={Globe} onSelect={openInBrowser}>
          Open in the browser
        </MenuItem>
      )}
      <MenuSeparator />
      {themes.map(({ id, title, icon }) => (
        <MenuItem key={id} icon={icon} checked={theme === id} onSelect={() => saveSettings({ theme: id })}>
          {title}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={Power} keys={quitKeys} onSelect={quit}>
        Quit Runboard
      </MenuItem>
    </Menu>
  );
}
