import { KeyRound } from "lucide-react";
import { type ComponentType, Suspense, useEffect } from "react";
import { connection, type Project, useEvents, useOp } from "@/api";
import { useWaiting } from "@/features/inbox";
import { Welcome } from "@/features/projects";
import { LogDrawer } from "@/features/runs";
import { ProjectContext } from "@/lib/project";
import { navigate, useRoute } from "@/lib/route";
import { ScreensContext } from "@/lib/screen";
import { useStore } from "@/lib/store";
import { applyTheme } from "@/lib/theme";
import { ConfirmHost, EmptyState, Loading, ToastHost, WhenLoaded } from "@/ui";
import { AppBanners, ProjectBanners } from "./Banners";
import { Boundary } from "./Boundary";
import { Rail } from "./Rail";
import { SettingsNav } from "./SettingsNav";
import { StatusBar } from "./StatusBar";
import { screens } from "./screens";
import { projectFor } from "./start";
import { TopBar } from "./TopBar";

const overlays = import.meta.glob<ComponentType>("../features/*/overlay.tsx", { eager: true, import: "default" });

export function App() {
  const signedOut = useStore(connection) === "signed-out";
  const { data: projects, error } = useOp("projects.list", {});
  const theme = useOp("app.settings", {}).data?.theme;
  useEffect(() => theme && applyTheme(theme), [theme]);
  useEvents((event) => {
    if (event.type === "show" && event.project && !event.request && !event.work) navigate({ project: event.project });
  });

  if (projects && !signedOut) return <Frame projects={projects} />;
  return (
    <main className="flex h-full">
      <h1 className="sr-only">Runboard</h1>
      {signedOut ? (
        <EmptyState icon={KeyRound} title="Sign in to Runboard">
          Run <code className="text-fg text-sm">runboard serve</code> in a terminal and open the link that it prints.
          This browser then stays signed in.
        </EmptyState>
      ) : (
        <Loading error={error} />
      )}
    </main>
  );
}

function Frame({ projects }: { projects: Project[] }) {
  const route = useRoute();
  const project = projectFor(projects, route.project);
  const screen = screens.find(({ id }) => id === route.screen) ?? screens[0];
  const root = project?.root ?? "";
  const waiting = useWaiting().total;

  useEffect(() => {
    if (root) localStorage.setItem("project", root);
    // A project that the route names may be about to appear in the list, so only blanks are filled in.
    if (root && !(route.project && route.screen)) {
      navigate({ ...route, project: route.project ?? root, screen: screen?.id }, { replace: true });
    }
  }, [root, route, screen]);

  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${project ? `${project.name} · ` : ""}Runboard`;
  }, [waiting, project]);

  return (
    <ProjectContext value={root}>
      <div className="grid h-full grid-cols-[48px_minmax(0,1fr)] grid-rows-[44px_minmax(0,1fr)_28px]">
        <Rail projects={projects} />
        <TopBar project={project} screen={screen} />
        <main className="flex flex-col overflow-hidden border border-r-0 bg-surface">
          <h1 className="sr-only">{project ? screen?.title : "Runboard"}</h1>
          <AppBanners />
          {project && <ProjectBanners project={project} screen={screen?.id} />}
          <div className="flex min-h-0 flex-1">
            {project && screen?.settings && <SettingsNav current={screen} />}
            <div className="relative flex min-w-0 flex-1 flex-col">
              <Boundary key={`${root} ${screen?.id}`}>
                <WhenLoaded fallback={<Loading />} loaded={!!project && screen === screens[0]}>
                  {project && screen ? <screen.component /> : <Welcome />}
                </WhenLoaded>
              </Boundary>
            </div>
          </div>
          {route.run && screen?.id !== "runs" && (
            <Boundary key={route.run} quiet>
              <LogDrawer runId={route.run} />
            </Boundary>
          )}
        </main>
        <StatusBar />
      </div>
      <ScreensContext value={screens}>
        {Object.entries(overlays).map(([path, Overlay]) => (
          <Boundary key={path} quiet>
            <Suspense>
              <Overlay />
            </Suspense>
          </Boundary>
        ))}
      </ScreensContext>
      <ConfirmHost />
      <ToastHost />
    </ProjectContext>
  );
}
