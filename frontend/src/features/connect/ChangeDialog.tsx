import { Info } from "lucide-react";
import { useState } from "react";
import { type ConnectFile, type Connection, type ConnectOptions, isCode, useOp, useOpMutation } from "@/api";
import { useProject } from "@/lib/project";
import { Badge, Button, Callout, Checkbox, Dialog, Diff, ErrorNote, Loading, toast } from "@/ui";
import { CarriedRules } from "./CarriedRules";

export interface Change {
  agent: Connection;
  disconnect: boolean;
}

interface ChoicesProps {
  agent: Connection;
  options: ConnectOptions;
  onChange: (options: ConnectOptions) => void;
}

function Choices({ agent: { shell_switch, can_gate_shell }, options, onChange }: ChoicesProps) {
  const choice = (key: keyof ConnectOptions) => ({
    checked: options[key] ?? false,
    onChange: (checked: boolean) => {
      // A shell is gated or turned off, never both.
      const aboutShell = key === "gate_shell" || key === "shell_off";
      onChange({ ...options, ...(aboutShell && { gate_shell: false, shell_off: false }), [key]: checked });
    },
  });
  return (
    <div className="flex flex-col gap-2">
      {can_gate_shell && (
        <Checkbox
          {...choice("gate_shell")}
          label="Send its own shell through the gate"
          hint="It keeps its habits. Runboard judges and records each line, and does the asking."
        />
      )}
      {shell_switch && (
        <Checkbox
          {...choice("shell_off")}
          label="Turn its own shell off"
          hint={`For you alone, ${shell_switch}. Runboard is then its way to run commands.`}
        />
      )}
      <Checkbox {...choice("instruct")} label="Add a line to AGENTS.md" hint="It tells agents to use the exec tools." />
      <Checkbox
        {...choice("stdio")}
        label="Use the stdio bridge"
        hint="It starts Runboard when needed, and follows it to another port."
      />
    </div>
  );
}

function FileChange({ change: { file, personal, created, removed, diff } }: { change: ConnectFile }) {
  return (
    <section aria-label={file} className="flex flex-col gap-1.5">
      <h3 className="flex items-center gap-2">
        <code className="wrap-anywhere font-medium text-sm">{file}</code>
        {(created || removed) && <Badge tone={created ? "ok" : "danger"}>{created ? "New" : "Removed"}</Badge>}
        <span className="ml-auto shrink-0 text-faint text-sm">
          {personal ? "Only for you" : "Shared with the team"}
        </span>
      </h3>
      <Diff patch={diff} />
    </section>
  );
}

/** Gating is the default for a new connection. One that exists keeps its choices. */
function firstOptions({ options, managed, can_gate_shell }: Connection): ConnectOptions {
  return managed ? options : { ...options, gate_shell: can_gate_shell };
}

/** What it writes is what its diff showed. */
export function ChangeDialog({ agent, disconnect, onClose }: Change & { onClose: () => void }) {
  const [options, setOptions] = useState(() => firstOptions(agent));
  const input = { project: useProject(), agent: agent.agent, options, disconnect };
  const preview = useOp("connect.preview", input, { fresh: true, keepPrevious: true });
  const apply = useOpMutation("connect.apply", {
    onSuccess: () => {
      onClose();
      toast(`${disconnect ? "Disconnected" : "Set up"} ${agent.title}. Restart it if it is running.`);
    },
    onError: (failure) => isCode(failure, "conflict") && preview.refetch(),
  });
  const shown = preview.error ? undefined : preview.data;
  const ready = shown && !preview.isFetching;
  const verb = disconnect ? "Disconnect" : "Connect";
  return (
    <Dialog
      size="lg"
      focus="dialog"
      title={`${verb} ${agent.title}`}
      description={disconnect ? "This takes back what Runboard wrote." : "Everything else in these files is kept."}
      onClose={onClose}
      onSubmit={() => ready && !apply.isPending && apply.mutate({ ...input, digest: shown.digest })}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" keys="mod+enter" disabled={!ready} busy={apply.isPending}>
            {verb}
          </Button>
        </>
      }
    >
      {!disconnect && <Choices agent={agent} options={options} onChange={setOptions} />}
      <ErrorNote error={preview.error ?? apply.error} />
      {!shown && !preview.error && <Loading label="Comparing" />}
      {!!shown?.notes.length && (
        <Callout icon={Info}>
          {shown.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Callout>
      )}
      {!!shown?.carried?.length && <CarriedRules rules={shown.carried} />}
      {shown?.files.length === 0 && <p className="text-muted">No file needs to change.</p>}
      {shown?.files.map((change) => (
        <FileChange key={change.file} change={change} />
      ))}
    </Dialog>
  );
}
