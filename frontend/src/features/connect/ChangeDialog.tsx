import { useState } from "react";
import { type Connection, type ConnectOptions, isCode, useOp, useOpMutation } from "@/api";
import { useProject } from "@/lib/project";
import { Button, Checkbox, Dialog, ErrorNote, Loading, toast } from "@/ui";
import { firstOptions } from "./options";
import { Preview } from "./Preview";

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

/** What it writes is what its diff showed. */
export function ChangeDialog({ agent, disconnect, onClose }: Change & { onClose: () => void }) {
  const [options, setOptions] = useState(() => firstOptions(agent));
  const input = { project: useProject(), agent: agent.agent, options, disconnect };
  const preview = useOp("connect.preview", input, { fresh: true, keepPrevious: true });
  const apply = useOpMutation("connect.apply", {
    onSuccess: () => {
      onClose();
      // After connecting, a banner says what to do next.
      if (disconnect) toast(`Disconnected ${agent.title}. Restart it if it is running.`);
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
      {shown && <Preview preview={shown} />}
    </Dialog>
  );
}
