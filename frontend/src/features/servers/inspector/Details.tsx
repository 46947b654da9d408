import { KeyRound, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SecretSource, SecretUse, Server, ServerOrigin } from "@/api";
import { SecretDialog } from "@/features/secrets";
import { formatDuration } from "@/lib/format";
import { Badge, Button, CopyButton, VisibleText } from "@/ui";
import { holdsToken, targetOf, transportNames } from "../labels";

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-1.5">
      <h3 className="font-medium text-faint text-sm">{title}</h3>
      {children}
    </section>
  );
}

function Code({ lines }: { lines: string[] }) {
  return (
    <div className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 font-mono text-sm">
      {lines.map((line) => (
        <div key={line}>
          <VisibleText text={line} />
        </div>
      ))}
    </div>
  );
}

const sources: Record<SecretSource, string> = {
  project_keychain: "Keychain, this project",
  keychain: "Keychain, all projects",
  env_file: "Env file",
  environment: "Your shell's environment",
  file: "A file",
  default: "Its default",
  missing: "Not set",
};

function Secrets({ secrets }: { secrets: SecretUse[] }) {
  const [asking, setAsking] = useState<SecretUse>();
  return (
    <>
      <ul className="divide-y rounded-md border">
        {secrets.map((use) => (
          <li key={`${use.name} ${use.source}`} className="flex min-h-9 items-center gap-2 px-3 py-1">
            <KeyRound className="text-muted" />
            <code className="wrap-anywhere min-w-0 flex-1 text-sm">
              <VisibleText text={use.name} />
            </code>
            {use.source === "missing" ? (
              <>
                <Badge tone="needs">{sources.missing}</Badge>
                <Button
                  size="sm"
                  className="-mr-1.5"
                  aria-label={`Give ${use.name} a value`}
                  onClick={() => setAsking(use)}
                >
                  Give a value
                </Button>
              </>
            ) : (
              <span className="shrink-0 text-muted text-sm">{sources[use.source]}</span>
            )}
          </li>
        ))}
      </ul>
      {asking && <SecretDialog wanted={asking} onClose={() => setAsking(undefined)} />}
    </>
  );
}

function Origin({ origin: { label, file, line }, shadowed }: { origin: ServerOrigin; shadowed?: boolean }) {
  const place = line ? `${file}:${line}` : file;
  return (
    <li className="flex items-center gap-2">
      <span className={shadowed ? "shrink-0 text-muted" : "shrink-0"}>{label}</span>
      <code title={place} className="min-w-0 flex-1 truncate text-faint text-xs">
        {place}
      </code>
      {shadowed && <Badge>Shadowed</Badge>}
      <CopyButton text={file} label={`Copy the path of ${label}`} />
    </li>
  );
}

function factsOf({ spec, signed_in }: Server, implementation?: string) {
  const duration = (ms?: number) => ms && formatDuration(ms);
  return Object.entries({
    Transport: transportNames[spec.transport],
    Program: implementation,
    "Signed in": signed_in && "With OAuth; its tokens are in the keychain",
    Directory: spec.cwd,
    "Env file": spec.env_file,
    "Passes on": spec.forward_env?.join(", "),
    Unsets: spec.unset_env?.join(", "),
    "OAuth client": spec.oauth?.client_id,
    "OAuth secret": spec.oauth?.client_secret,
    "OAuth scopes": spec.oauth?.scopes?.join(" "),
    "OAuth port": spec.oauth?.callback_port,
    "Time to connect": duration(spec.startup_timeout_ms),
    "Time for a call": duration(spec.timeout_ms),
    "Only tools": spec.allowed_tools && (spec.allowed_tools.join(", ") || "None"),
    "Hidden tools": spec.disallowed_tools?.join(", "),
  }).filter(([, value]) => value);
}

/** All that an entry would start, contact or be given. Acceptance shows this, so it leaves nothing out. */
export function Details({ server, implementation }: { server: Server; implementation?: string }) {
  const { spec, origin, shadows, secrets, warnings } = server;
  const env = Object.entries(spec.env ?? {}).map(([name, value]) => `${name}=${value}`);
  const headers = Object.entries(spec.headers ?? {}).map(([name, value]) => `${name}: ${value}`);
  const blocks = Object.entries({
    [server.transport === "stdio" ? "Command" : "URL"]: [targetOf(server)],
    "Command that it runs for its headers": spec.headers_helper ? [spec.headers_helper] : [],
    Environment: env,
    Headers: headers,
  }).filter(([, lines]) => lines.length > 0);
  return (
    <div className="flex flex-col gap-5 p-4">
      {blocks.map(([title, lines]) => (
        <Part key={title} title={title}>
          <Code lines={lines} />
        </Part>
      ))}
      <Part title={server.accepted ? "Secrets it receives" : "Secrets it would receive"}>
        {secrets.length > 0 && <Secrets secrets={secrets} />}
        {secrets.length === 0 && (
          <p className="text-muted">{holdsToken(spec) ? "Only the token in its entry." : "None."}</p>
        )}
        {warnings.map((warning) => (
          <p key={warning} className="wrap-anywhere flex gap-2 text-muted text-sm">
            <TriangleAlert className="mt-0.5" />
            {warning}
          </p>
        ))}
      </Part>
      <Part title="Source">
        <ul className="flex flex-col gap-1">
          <Origin origin={origin} />
          {shadows.map((shadow) => (
            <Origin key={`${shadow.file} ${shadow.line} ${shadow.label}`} origin={shadow} shadowed />
          ))}
        </ul>
      </Part>
      <dl className="grid grid-cols-[104px_minmax(0,1fr)] items-baseline gap-y-1.5">
        {factsOf(server, implementation).map(([term, value]) => (
          <div key={term} className="contents">
            <dt className="font-medium text-faint text-sm">{term}</dt>
            <dd className="wrap-anywhere">
              <VisibleText text={String(value)} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
