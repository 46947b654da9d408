import { ArrowUpRight, CodeXml, SquareTerminal } from "lucide-react";
import { openURL, type Run, useOp, useOpMutation, type Worktree } from "@/api";
import { useLive } from "@/features/runs";
import { CardPorts } from "@/features/sandbox";
import { useHotkey } from "@/lib/hotkeys";
import { IconButton } from "@/ui";
import type { Subject } from "./state";

function ServerLink({ run }: { run: Run }) {
  const { address } = useLive(run);
  if (!address) return null;
  return (
    <button
      type="button"
      title={run.action ?? run.command}
      onClick={() => openURL(address)}
      className="inline-flex h-5 shrink-0 items-center gap-0.5 rounded bg-hover px-1.5 text-accent-fg text-xs hover:underline"
    >
      {new URL(address).host}
      <ArrowUpRight className="size-3" />
    </button>
  );
}

/** The ways out to a card's work: its running servers, and its folder in the owner's editor or terminal. */
export function Places({ subject, tree }: { subject: Subject; tree?: Worktree }) {
  const { project, card } = subject;
  const ports = (useOp("sandbox.ports", {}).data ?? []).filter((port) => port.project === project);
  // A server in the sandbox is known by its port. Any other is known by the address that it prints.
  const unconfined = (useOp("app.status", {}).data?.open_runs ?? []).filter(
    (run) => run.project === project && run.sandbox === "outside" && (run.card === card || run.cwd === tree?.dir),
  );
  const open = useOpMutation("app.openFolder");
  const folder = tree ? "worktree" : "project";
  const editor = { label: `Open the ${folder} in your editor`, run: () => open.mutate(subject) };
  const terminal = {
    label: `Open the ${folder} in a terminal`,
    run: () => open.mutate({ ...subject, terminal: true }),
  };
  useHotkey("shift+e", editor.run, { label: editor.label, group: "Card" });
  useHotkey("shift+t", terminal.run, { label: terminal.label, group: "Card" });
  return (
    <>
      <div className="flex min-w-0 gap-1 overflow-x-auto [scrollbar-width:none]">
        <CardPorts ports={ports} card={card} />
        {unconfined.map((run) => (
          <ServerLink key={run.run_id} run={run} />
        ))}
      </div>
      <IconButton size="sm" icon={CodeXml} label={editor.label} keys="shift+e" onClick={editor.run} />
      <IconButton size="sm" icon={SquareTerminal} label={terminal.label} keys="shift+t" onClick={terminal.run} />
    </>
  );
}
