import { useProject } from "@/lib/project";
import { formatRoute } from "@/lib/route";
import type { Screen } from "@/lib/screen";
import { screens } from "./screens";

export function SettingsNav({ current }: { current: Screen }) {
  const project = useProject();
  return (
    <nav aria-label="Settings" className="flex w-48 shrink-0 flex-col gap-0.5 border-r bg-sunken p-2">
      <p className="px-2 pt-1 pb-2 font-medium text-faint text-sm">Settings</p>
      {screens
        .filter(({ settings }) => settings)
        .map(({ id, title, icon: Icon }) => (
          <a
            key={id}
            href={formatRoute({ screen: id, project })}
            draggable={false}
            aria-current={id === current.id ? "page" : undefined}
            className="flex h-7 cursor-default items-center gap-2 rounded-md px-2 font-medium text-muted hover:text-fg aria-[current]:bg-active aria-[current]:text-fg"
          >
            <Icon />
            {title}
          </a>
        ))}
    </nav>
  );
}
