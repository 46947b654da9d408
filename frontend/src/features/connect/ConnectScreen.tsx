import { RefreshCw } from "lucide-react";
import { useEffect, useState } from "react";
import { refresh, useOp } from "@/api";
import { Row, Rows, saveSettings } from "@/features/settings";
import { useProject } from "@/lib/project";
import { CopyButton, IconButton, Loading, Page, Section, Switch } from "@/ui";
import { AgentRow } from "./AgentRow";
import { type Change, ChangeDialog } from "./ChangeDialog";
import { Checkup } from "./Checkup";

const reread = () => refresh("connect.list");

function Copyable({ text, label }: { text: string; label: string }) {
  return (
    <>
      <code className="text-muted text-sm">{text}</code>
      <CopyButton text={text} label={label} />
    </>
  );
}

export default function ConnectScreen() {
  const project = useProject();
  const { data: agents, error, isFetching } = useOp("connect.list", { project }, { fresh: true });
  const settings = useOp("app.settings", {}).data;
  const url = useOp("app.status", {}).data?.url;
  const [change, setChange] = useState<Change>();
  // Agents' files are not watched, and are edited in other windows.
  useEffect(() => {
    addEventListener("focus", reread);
    return () => removeEventListener("focus", reread);
  }, []);

  if (!agents || !settings) return <Loading error={error} />;
  return (
    <Page
      title="Connect"
      description="Send an agent's commands through Runboard. You see a diff before any file is written."
      actions={<IconButton icon={RefreshCw} label="Read the files again" busy={isFetching} onClick={reread} />}
    >
      <ul aria-label="Agents" className="divide-y rounded-lg border">
        {agents.map((agent) => (
          <AgentRow key={agent.agent} agent={agent} onChange={(disconnect) => setChange({ agent, disconnect })} />
        ))}
      </ul>
      <Rows>
        <Row title="Start at login" hint="An agent on HTTP needs Runboard to be running when it starts.">
          <Switch
            hideLabel
            label="Start at login"
            checked={settings.start_at_login}
            onChange={(on) => saveSettings({ start_at_login: on })}
          />
        </Row>
      </Rows>
      <Section title="Any other MCP client" description="Add a server named exec. Your own programs need no token.">
        <Rows>
          {url && (
            <Row title="HTTP">
              <Copyable text={url} label="Copy the address" />
            </Row>
          )}
          <Row title="stdio">
            <Copyable text="runboard mcp" label="Copy the command" />
          </Row>
        </Rows>
      </Section>
      <Checkup key={project} />
      {change && <ChangeDialog {...change} onClose={() => setChange(undefined)} />}
    </Page>
  );
}
