import { KeyRound, Pencil, Plus, Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Secret, type SecretUse, type Server, useOp, useOpMutation } from "@/api";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { formatRoute } from "@/lib/route";
import {
  Ago,
  Badge,
  Button,
  CopyButton,
  confirm,
  EmptyState,
  IconButton,
  Loading,
  Page,
  Section,
  VisibleText,
} from "@/ui";
import { KeychainStatus } from "./keychain";
import { SecretDialog } from "./SecretDialog";

function SecretRow({ name, servers, children }: { name: string; servers: string[]; children: ReactNode }) {
  const project = useProject();
  return (
    <li aria-label={name} className="flex items-center gap-3 py-2 pr-2 pl-3">
      <KeyRound className="text-muted" />
      <div className="min-w-0 flex-1">
        <code className="block truncate font-medium text-sm">
          <VisibleText text={name} />
        </code>
        <p className="wrap-anywhere text-faint text-sm">
          {servers.length === 0 ? "No server of this project uses it" : "Used by "}
          {servers.map((server, index) => (
            <span key={server}>
              {index > 0 && ", "}
              <a href={formatRoute({ screen: "servers", project, item: server })} className="underline hover:text-fg">
                {server}
              </a>
            </span>
          ))}
        </p>
      </div>
      {children}
    </li>
  );
}

function Stored({ secret, overridden, onReplace }: { secret: Secret; overridden: boolean; onReplace: () => void }) {
  const { name, project, used_by: servers } = secret;
  const remove = useOpMutation("secrets.delete");
  const ask = async () => {
    const users = servers.length > 0 ? ` It is used by ${servers.join(", ")}.` : "";
    const message = `Its value leaves the keychain${project ? "" : " for all projects"} and cannot be brought back.${users}`;
    if (await confirm({ title: `Delete ${name}?`, message, action: "Delete", danger: true })) {
      remove.mutate({ project, name });
    }
  };
  return (
    <SecretRow name={name} servers={servers}>
      {secret.weak && <Badge icon={TriangleAlert}>Not masked: short or a plain word</Badge>}
      {overridden && <Badge>This project has its own</Badge>}
      <span className="text-faint text-sm">
        <Ago time={secret.updated_at} />
      </span>
      <div className="flex gap-1">
        <CopyButton text={`\${${name}}`} label={`Copy \${${name}}`} />
        <IconButton size="sm" icon={Pencil} label={`Replace ${name}`} onClick={onReplace} />
        <IconButton size="sm" icon={Trash2} label={`Delete ${name}`} busy={remove.isPending} onClick={ask} />
      </div>
    </SecretRow>
  );
}

function missingOf(servers: Server[]) {
  const missing = new Map<string, { use: SecretUse; servers: string[] }>();
  for (const { name, secrets } of servers.filter(({ enabled }) => enabled)) {
    for (const use of secrets.filter(({ source }) => source === "missing")) {
      missing.set(use.name, { use, servers: [...(missing.get(use.name)?.servers ?? []), name] });
    }
  }
  return [...missing.values()];
}

const list = "divide-y rounded-lg border";

export default function SecretsScreen() {
  const project = useProject();
  const { data: secrets, error } = useOp("secrets.list", { project });
  const missing = missingOf(useOp("servers.list", { project }).data?.servers ?? []);
  const [dialog, setDialog] = useState<{ wanted?: SecretUse; stored?: Secret }>();
  const add = () => setDialog({});
  useHotkey("c", add, { label: "Add a secret", group: "Secrets" });

  const own = secrets?.filter((secret) => secret.project) ?? [];
  const groups = [
    { title: "This project", members: own },
    { title: "All projects", members: secrets?.filter((secret) => !secret.project) ?? [] },
  ].filter(({ members }) => members.length > 0);
  return (
    <Page
      title="Secrets"
      description="Tokens for your MCP servers, kept in the system's keychain and in no file."
      actions={
        <Button icon={Plus} onClick={add}>
          Add secret
        </Button>
      }
    >
      <KeychainStatus />
      {!secrets && <Loading error={error} />}
      {missing.length > 0 && (
        <Section title="Missing" description="Servers refer to these, and they have no value.">
          <ul className={list}>
            {missing.map(({ use, servers }) => (
              <SecretRow key={use.name} name={use.name} servers={servers}>
                <Button
                  size="sm"
                  variant="needs"
                  aria-label={`Give ${use.name} a value`}
                  onClick={() => setDialog({ wanted: use })}
                >
                  Give a value
                </Button>
              </SecretRow>
            ))}
          </ul>
        </Section>
      )}
      {groups.map(({ title, members }) => (
        <Section key={title} title={title}>
          <ul className={list}>
            {members.map((secret) => (
              <Stored
                key={secret.name}
                secret={secret}
                overridden={!secret.project && own.some(({ name }) => name === secret.name)}
                onReplace={() => setDialog({ stored: secret })}
              />
            ))}
          </ul>
        </Section>
      ))}
      {secrets?.length === 0 && missing.length === 0 && (
        <EmptyState
          icon={KeyRound}
          title="No secrets yet"
          actions={
            <Button variant="primary" keys="c" onClick={add}>
              Store a token
            </Button>
          }
        >
          Store a token here and write <code className="text-fg text-sm">{`\${NAME}`}</code> in a server's entry. A
          token that you paste into an entry moves here by itself.
        </EmptyState>
      )}
      {dialog && <SecretDialog {...dialog} onClose={() => setDialog(undefined)} />}
    </Page>
  );
}
