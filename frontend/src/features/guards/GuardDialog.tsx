import { Ban, CircleCheck, Play } from "lucide-react";
import { useState } from "react";
import { type Guard, type GuardEntry, useOpMutation } from "@/api";
import { useProject } from "@/lib/project";
import { Button, Callout, Checkbox, Dialog, ErrorNote, Field, Input } from "@/ui";

function Trial({ guard }: { guard: Guard }) {
  const project = useProject();
  const [command, setCommand] = useState("psql -h db.prod.internal");
  const trial = useOpMutation("guards.try", { quiet: true });
  const ready = guard.command.trim() !== "";
  const run = () => ready && !trial.isPending && trial.mutate({ project, guard, command });
  // An answer says nothing about a guard or a command that has been edited since.
  const current = JSON.stringify(trial.variables) === JSON.stringify({ project, guard, command });
  const answer = current && trial.data;
  return (
    <section aria-label="Trial" className="flex flex-col gap-2 border-t pt-4">
      <Field label="Try it on a command" hint="The guard runs; this command does not.">
        <div className="flex gap-2">
          <Input
            mono
            className="flex-1"
            value={command}
            onChange={(event) => setCommand(event.target.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
              event.preventDefault();
              run();
            }}
          />
          <Button icon={Play} disabled={!ready} busy={trial.isPending} onClick={run}>
            Try
          </Button>
        </div>
      </Field>
      {current && <ErrorNote error={trial.error} />}
      {answer && (
        <>
          <Callout tone={answer.refused ? "danger" : "ok"} icon={answer.refused ? Ban : CircleCheck}>
            <span className="font-medium">{answer.refused ? "Refused: " : "Passed. "}</span>
            <span className="whitespace-pre-wrap">
              {answer.refused ? answer.reason : "Your rules would decide next."}
            </span>
          </Callout>
          <details>
            <summary className="w-fit select-none rounded text-muted text-sm hover:text-fg">What it received</summary>
            <pre className="wrap-anywhere mt-1.5 whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 text-sm">
              {JSON.stringify(JSON.parse(answer.input), null, 2)}
            </pre>
          </details>
        </>
      )}
    </section>
  );
}

export function GuardDialog({ entry, onClose }: { entry?: GuardEntry; onClose: () => void }) {
  const project = useProject();
  const [name, setName] = useState(entry?.guard.name ?? "");
  const [command, setCommand] = useState(entry?.guard.command ?? "");
  const [seconds, setSeconds] = useState(String(entry?.guard.timeout_seconds || ""));
  const [global, setGlobal] = useState(entry?.global ?? false);
  const save = useOpMutation("guards.save", { quiet: true, onSuccess: onClose });
  const guard: Guard = { name: name.trim(), command: command.trim(), timeout_seconds: Math.ceil(Number(seconds)) };
  return (
    <Dialog
      title={entry ? `Edit ${entry.guard.name}` : "Add a guard"}
      description={
        entry?.state === "waiting" && "This guard came from outside Runboard. Saving accepts it, and trying runs it."
      }
      onClose={onClose}
      onSubmit={() => save.mutate({ project, guard, global, replace: entry?.guard.name })}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save
          </Button>
        </>
      }
    >
      <div className="flex gap-3">
        <Field label="Name" className="flex-1">
          <Input required placeholder="no-production" value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
        <Field label="Seconds to answer" className="w-32">
          <Input
            type="number"
            min={1}
            placeholder="10"
            value={seconds}
            onChange={(event) => setSeconds(event.target.value)}
          />
        </Field>
      </div>
      <Field label="Command" hint="A program and its arguments. It starts in the project's root, without a shell.">
        <Input
          mono
          required
          placeholder="sh scripts/guard.sh"
          value={command}
          onChange={(event) => setCommand(event.target.value)}
        />
      </Field>
      {!entry && (
        <Checkbox
          label="Guard all my projects"
          hint={
            global
              ? "Give its script by a full path: where it is not found, every call is refused."
              : "Otherwise it is saved in .agent/guards.json."
          }
          checked={global}
          onChange={setGlobal}
        />
      )}
      <ErrorNote error={save.error} />
      <Trial guard={guard} />
    </Dialog>
  );
}
