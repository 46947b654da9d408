import { useState } from "react";
import { bridge, type Theme, useOp, useOpMutation } from "@/api";
import { Button, CopyButton, Loading, Page, Section, Segmented, Switch } from "@/ui";
import { AddressForm } from "./AddressForm";
import { EnvironmentSection } from "./EnvironmentSection";
import { Row, Rows, SavingInput } from "./Row";
import { saveSettings } from "./save";
import { ToolsSection } from "./ToolsSection";

const themes: { id: Theme; title: string }[] = [
  { id: "system", title: "System" },
  { id: "light", title: "Light" },
  { id: "dark", title: "Dark" },
];

const limits = [
  { key: "run_timeout_seconds", title: "Time for a run", unit: "s", hint: "Services have no limit." },
  { key: "max_timeout_seconds", title: "Most time that a caller may ask for", unit: "s", hint: "" },
  { key: "max_runs", title: "Runs at once", unit: "", hint: "More wait in a queue." },
  { key: "run_output_mib", title: "Output kept of a run", unit: "MiB", hint: "Its start and its end." },
  { key: "total_output_mib", title: "Output kept in all", unit: "MiB", hint: "The oldest goes first. Records stay." },
  {
    key: "snapshots_mib",
    title: "Snapshots kept for undo",
    unit: "MiB",
    hint: "The oldest go first. A project that is larger than this asks before each run.",
  },
] as const;

function Notifications() {
  const [permission, setPermission] = useState(Notification.permission);
  return (
    <Row title="Notifications" hint="For a request or finished work that arrives while this tab is in the background.">
      {permission === "default" ? (
        <Button onClick={() => Notification.requestPermission().then(setPermission)}>Turn on</Button>
      ) : (
        <span className="text-muted">{permission === "granted" ? "On" : "Blocked by the browser"}</span>
      )}
    </Row>
  );
}

function Token() {
  const { data, error, isPending, mutate, reset } = useOpMutation("app.token", { quiet: true });
  const hint = data ? (
    <code className="select-all text-fg">{data.token}</code>
  ) : error ? (
    <span role="alert" className="text-danger">
      {error.message}
    </span>
  ) : (
    "Your own programs need none. Callers from a container or another user do."
  );
  return (
    <Row title="Bearer token" hint={hint}>
      {data && <CopyButton text={data.token} label="Copy the token" />}
      <Button busy={isPending} onClick={() => (data ? reset() : mutate({}))}>
        {data ? "Hide token" : "Show token"}
      </Button>
    </Row>
  );
}

export default function SettingsScreen() {
  const { data: settings, error } = useOp("app.settings", {});
  const status = useOp("app.status", {}).data;
  if (!settings || !status) return <Loading error={error} />;
  return (
    <Page title="General" description="These hold for every project, and are saved as you change them.">
      <Rows>
        <Row title="Theme">
          <Segmented
            label="Theme"
            options={themes}
            value={settings.theme}
            onChange={(theme) => saveSettings({ theme })}
          />
        </Row>
        <Row title="Editor" hint="For file:line links and worktrees. Empty picks one on PATH.">
          <SavingInput
            mono
            aria-label="Editor"
            className="w-56"
            placeholder="code -g {file}:{line}"
            value={settings.editor}
            onSave={(editor) => saveSettings({ editor })}
          />
        </Row>
        <Row title="Terminal" hint="For a card's worktree. Empty picks one on PATH.">
          <SavingInput
            mono
            aria-label="Terminal"
            className="w-56"
            placeholder="konsole --workdir {dir}"
            value={settings.terminal ?? ""}
            onSave={(terminal) => saveSettings({ terminal })}
          />
        </Row>
        <Row title="Start at login" hint="So that agents always find the exec server.">
          <Switch
            hideLabel
            label="Start at login"
            checked={settings.start_at_login}
            onChange={(on) => saveSettings({ start_at_login: on })}
          />
        </Row>
        {!bridge && "Notification" in window && <Notifications />}
      </Rows>
      <Section title="Exec server">
        <Rows>
          <div className="px-4 py-3">
            <AddressForm address={status.listen} />
          </div>
          <Token />
        </Rows>
      </Section>
      <Section title="Limits">
        <Rows>
          {limits.map(({ key, title, unit, hint }) => (
            <Row key={key} title={title} hint={hint}>
              <SavingInput
                required
                type="number"
                min={1}
                aria-label={title}
                className="w-24 tabular-nums"
                value={String(settings[key])}
                onSave={(value) => saveSettings({ [key]: Number(value) })}
              />
              <span className="w-6 text-faint text-sm">{unit}</span>
            </Row>
          ))}
        </Rows>
      </Section>
      <EnvironmentSection />
      <ToolsSection />
      <p className="wrap-anywhere text-faint text-sm">
        Runboard {status.version} keeps its data in <code>{status.data_dir}</code>.
      </p>
    </Page>
  );
}
