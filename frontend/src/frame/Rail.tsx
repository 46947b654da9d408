import clsx from "clsx";
import { Plus } from "lucide-react";
import type { Project } from "@/api";
import { useWaiting } from "@/features/inbox";
import { chooseProject } from "@/features/projects";
import { initials } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { navigate } from "@/lib/route";
import { IconButton, Tooltip } from "@/ui";
import { AppMenu } from "./AppMenu";

function ProjectButton({ project, place, waiting }: { project: Project; place: number; waiting: number }) {
  const current = useProject() === project.root;
  const keys = place <= 9 ? `alt+${place}` : undefined;
  const show = () => navigate({ project: project.root });
  useHotkey(keys ?? [], show, { label: `Switch to ${project.name}`, group: "Projects" });
  return (
    <Tooltip content={project.root} keys={keys} side="right">
      <button
        type="button"
        aria-label={waiting ? `${project.name}, ${waiting} waiting` : project.name}
        aria-current={current}
        onClick={show}
        className={clsx(
          "relative size-8 shrink-0 rounded-lg font-semibold text-sm transition-colors focus-visible:outline-offset-1",
          current ? "bg-accent text-white" : "bg-active text-muted hover:text-fg",
          project.missing && "line-through",
        )}
      >
        {initials(project.name)}
        {waiting > 0 && (
          <span className="absolute -top-1 -right-1 h-4 min-w-4 rounded-full bg-needs-solid px-1 text-[10px] text-ink leading-4 ring-2 ring-app">
            {waiting > 99 ? "99+" : waiting}
          </span>
        )}
      </button>
    </Tooltip>
  );
}

export function Rail({ projects }: { projects: Project[] }) {
  const waiting = useWaiting();
  useHotkey("mod+o", chooseProject, { label: "Open a project", group: "Projects", whileTyping: true });
  return (
    <nav aria-label="Projects" className="row-span-2 flex flex-col items-center pb-1">
      <div className="flex h-11 shrink-0 items-center">
        <AppMenu />
      </div>
      <div className="-mt-1.5 flex w-full flex-col items-center gap-2 overflow-y-auto pt-1.5 [scrollbar-width:none]">
        {projects.map((project, index) => (
          <ProjectButton key={project.root} project={project} place={index + 1} waiting={waiting.in(project.root)} />
        ))}
        <IconButton icon={Plus} label="Open a project" keys="mod+o" className="size-8" onClick={chooseProject} />
      </div>
    </nav>
  );
}
