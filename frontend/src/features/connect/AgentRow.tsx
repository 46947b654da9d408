import { Check, CircleAlert, CircleDashed, ShieldCheck, ShieldOff } from "lucide-react";
import type { Connection } from "@/api";
import { Badge, Button, ProblemList, StateLabel } from "@/ui";

function State({ agent: { connected, obstacle, options } }: { agent: Connection }) {
  if (connected) {
    return (
      <StateLabel icon={Check} tone="ok">
        Connected over {options.stdio ? "stdio" : "HTTP"}
      </StateLabel>
    );
  }
  return (
    <StateLabel icon={obstacle ? CircleAlert : CircleDashed} tone={obstacle ? "danger" : "neutral"}>
      Not connected
    </StateLabel>
  );
}

function shellStanding({ bypass, shell_gated }: Connection) {
  if (bypass) return "Its own shell can go round the gate";
  return shell_gated ? "Its own shell goes through the gate" : "Its own shell is off";
}

export function AgentRow({ agent, onChange }: { agent: Connection; onChange: (disconnect: boolean) => void }) {
  const { title, connected, installed, bypass, obstacle, managed, problems } = agent;
  return (
    <li aria-label={title} className="flex flex-col gap-1.5 px-4 py-2.5">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <p className="flex items-center gap-2 font-medium">
            {title}
            {!installed && <Badge>Not on PATH</Badge>}
          </p>
          <p className="mt-0.5 flex flex-wrap gap-x-4 text-sm">
            <State agent={agent} />
            {(connected || installed || !bypass) && (
              <StateLabel icon={bypass ? ShieldOff : ShieldCheck} tone={bypass ? "neutral" : "ok"}>
                {shellStanding(agent)}
              </StateLabel>
            )}
          </p>
        </div>
        {managed && (
          <Button variant="ghost" onClick={() => onChange(true)}>
            Disconnect…
          </Button>
        )}
        <Button variant={installed && !connected ? "primary" : "secondary"} onClick={() => onChange(false)}>
          {connected ? "Change…" : "Connect…"}
        </Button>
      </div>
      {obstacle && <p className="wrap-anywhere text-muted text-sm">{obstacle}</p>}
      {agent.gate_obstacle && <p className="wrap-anywhere text-danger text-sm">{agent.gate_obstacle}</p>}
      <ProblemList problems={problems} />
    </li>
  );
}
