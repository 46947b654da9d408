import { FileDiff, Sparkles, Unplug, X } from "lucide-react";
import { useState } from "react";
import { connection, type Project, useOp, useOpMutation } from "@/api";
import { FirstCommandBanner } from "@/features/connect";
import { closeProject, offerSetup, openProject } from "@/features/projects";
import { SandboxBanner } from "@/features/sandbox";
import { AddressForm } from "@/features/settings";
import { plural } from "@/lib/format";
import { navigate, openLog } from "@/lib/route";
import { useStore } from "@/lib/store";
import { Button, Callout, Dialog, IconButton, ProblemList, toastError } from "@/ui";

function PortBanner({ message, address }: { message: string; address: string }) {
  const [choosing, setChoosing] = useState(false);
  const choose = (
    <Button size="sm" onClick={() => setChoosing(true)}>
      Choose another port…
    </Button>
  );
  return (
    <Callout banner tone="danger" actions={choose}>
      {message}
      {choosing && (
        <Dialog title="Move the exec server" size="sm" onClose={() => setChoosing(false)}>
          <AddressForm address={address} />
        </Dialog>
      )}
    </Callout>
  );
}

export function AppBanners() {
  const status = useOp("app.status", {}).data;
  const dismiss = useOpMutation("app.dismissNotice");
  if (useStore(connection) === "disconnected") {
    return (
      <Callout banner tone="danger" icon={Unplug}>
        Runboard does not answer, so what you see may be out of date. This page reconnects by itself once it runs again.
      </Callout>
    );
  }
  return (
    <div className="max-h-40 shrink-0 overflow-y-auto">
      {status?.listen_error && <PortBanner message={status.listen_error} address={status.listen} />}
      {status?.notices.map(({ id, message, open_project: root, run_id }) => (
        <Callout
          key={id}
          banner
          actions={
            <>
              {root && (
                <Button size="sm" onClick={() => openProject(root).then(() => dismiss.mutate({ id }), toastError)}>
                  Open project
                </Button>
              )}
              {run_id && (
                <Button size="sm" onClick={() => openLog(run_id)}>
                  Show the run
                </Button>
              )}
              <IconButton size="sm" icon={X} label="Dismiss" onClick={() => dismiss.mutate({ id })} />
            </>
          }
        >
          {message}
        </Callout>
      ))}
    </div>
  );
}

function SetupBanner({ root }: { root: string }) {
  const key = `setup-declined.${root}`;
  const [declined, setDeclined] = useState(() => localStorage.getItem(key) !== null);
  if (declined) return null;
  const decline = () => {
    localStorage.setItem(key, "");
    setDeclined(true);
  };
  const actions = (
    <>
      <Button size="sm" variant="primary" onClick={() => offerSetup(root)}>
        Set up…
      </Button>
      <IconButton size="sm" icon={X} label="Dismiss" onClick={decline} />
    </>
  );
  return (
    <Callout banner tone="accent" icon={Sparkles} actions={actions}>
      This project has no checks or rules of its own yet.
    </Callout>
  );
}

export function ProjectBanners({ project, screen }: { project: Project; screen?: string }) {
  const { root, changes, problems } = project;
  const openFile = useOpMutation("app.openInEditor");
  if (project.missing) {
    const close = (
      <Button size="sm" onClick={() => closeProject(project)}>
        Close project
      </Button>
    );
    return (
      <Callout banner tone="danger" actions={close}>
        The folder {root} is gone. Put it back, or close the project.
      </Callout>
    );
  }
  const review = (
    <Button size="sm" onClick={() => navigate({ screen: "review" })}>
      Review
    </Button>
  );
  return (
    <>
      {!project.initialized && <SetupBanner key={root} root={root} />}
      <SandboxBanner key={`sandbox ${root}`} project={project} />
      <FirstCommandBanner project={project} />
      {problems.length > 0 && (
        <div role="alert" className="max-h-24 shrink-0 overflow-y-auto border-b bg-sunken px-4 py-2">
          <ProblemList
            problems={problems}
            onOpen={({ file, line }) => openFile.mutate({ project: root, file, line })}
          />
        </div>
      )}
      {changes > 0 && screen !== "review" && screen !== "inbox" && (
        <Callout banner tone="needs" icon={FileDiff} actions={review}>
          {plural(changes, "change")} made outside Runboard {changes === 1 ? "waits" : "wait"} for you to accept.
        </Callout>
      )}
    </>
  );
}
