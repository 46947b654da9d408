import clsx from "clsx";
import { CircleAlert, CircleMinus, KeyRound, LogIn, Pencil, RotateCw } from "lucide-react";
import { useState } from "react";
import { openURL, type Remedy, type SecretUse, type Server, useOpMutation } from "@/api";
import { SecretDialog } from "@/features/secrets";
import { baseName } from "@/lib/format";
import { useProject } from "@/lib/project";
import { Button, Callout, CopyButton } from "@/ui";
import { changeDraft, type Row, switched } from "../draft";

function SignIn({ name }: { name: string }) {
  const project = useProject();
  const signIn = useOpMutation("servers.signIn", { onSuccess: ({ url }) => openURL(url) });
  const url = signIn.data?.url;
  return (
    <>
      <Button icon={LogIn} busy={signIn.isPending} onClick={() => signIn.mutate({ project, name })}>
        Sign in
      </Button>
      {url && (
        <span className="flex items-center gap-1 text-muted text-sm">
          Finish in your browser.
          {/* A browser may block a page that opens only after the backend has answered. */}
          <button type="button" className="underline hover:text-fg" onClick={() => openURL(url)}>
            Open the page again
          </button>
          <CopyButton text={url} label="Copy the sign-in link" />
        </span>
      )}
    </>
  );
}

interface RemedyProps {
  server: Server;
  remedy: Remedy;
  onEdit: () => void;
  onAsk: (secret: SecretUse) => void;
}

function RemedyButton({ server: { name, secrets }, remedy, onEdit, onAsk }: RemedyProps) {
  const project = useProject();
  const reconnect = useOpMutation("servers.reconnect");
  const secret = remedy.secret ?? "";
  switch (remedy.kind) {
    case "sign_in":
      return <SignIn name={name} />;
    case "set_secret":
      return (
        <Button
          icon={KeyRound}
          className="max-w-full"
          onClick={() => onAsk(secrets.find((use) => use.name === secret) ?? { name: secret, source: "missing" })}
        >
          <span className="truncate">Set {secret}</span>
        </Button>
      );
    case "edit":
      return (
        <Button icon={Pencil} onClick={onEdit}>
          Edit the entry
        </Button>
      );
    default:
      return (
        <Button icon={RotateCw} onClick={() => reconnect.mutate({ project, name })}>
          Try again
        </Button>
      );
  }
}

function Off({ row, server }: { row: Row; server: Server }) {
  const project = useProject();
  const switchOn = (
    <Button size="sm" onClick={() => changeDraft(project, (edits) => switched(edits, row, true))}>
      Switch on
    </Button>
  );
  return (
    <Callout banner icon={CircleMinus} actions={switchOn}>
      <p title={server.disabled_by}>
        Switched off in {server.disabled_by ? baseName(server.disabled_by) : "its own entry"}.
      </p>
    </Callout>
  );
}

/** Why a server is not connected, and the one thing to do about it. */
export function Attention({ row, server, onEdit }: { row: Row; server: Server; onEdit: () => void }) {
  // Held here, so that a retry which clears the remedy does not close a dialog that is being typed in.
  const [asking, setAsking] = useState<SecretUse>();
  const { state, error, remedy } = server;
  const [headline, ...more] = (error || remedy?.text || "").split(/(?<=\.) (?=[A-Z])/);
  // A connected server wants a sign-in too, when one of its tools needs more permissions.
  const need = remedy?.kind === "sign_in" ? "needs_sign_in" : state;
  const needsOwner = need === "needs_secret" || need === "needs_sign_in";
  const Icon = { needs_secret: KeyRound, needs_sign_in: LogIn }[need as string] ?? CircleAlert;
  return (
    <>
      {state === "off" && !row.edit && <Off row={row} server={server} />}
      {state !== "off" && (error || remedy) && (
        <section
          aria-label="Problem"
          className={clsx(
            "flex max-h-[45%] shrink-0 gap-2 overflow-y-auto border-b px-4 py-3",
            needsOwner ? "bg-needs-soft" : "bg-danger-soft",
          )}
        >
          <Icon className={clsx("mt-[3px]", needsOwner ? "text-needs" : "text-danger")} />
          <div className="wrap-anywhere h-fit min-w-0 flex-1">
            <p className="font-medium">{headline}</p>
            {more.length > 0 && <p>{more.join(" ")}</p>}
            {error && remedy && <p className="text-muted">{remedy.text}</p>}
            {remedy && (
              <div className="mt-2 flex flex-wrap items-center gap-x-3 gap-y-1">
                <RemedyButton server={server} remedy={remedy} onEdit={onEdit} onAsk={setAsking} />
              </div>
            )}
          </div>
        </section>
      )}
      {asking && <SecretDialog wanted={asking} onClose={() => setAsking(undefined)} />}
    </>
  );
}
