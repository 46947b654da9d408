import { Check } from "lucide-react";
import type { Connection } from "@/api";
import { listed } from "@/lib/format";
import { Checkbox, StateLabel } from "@/ui";
import { Choice } from "./Choice";
import type { Selection } from "./selection";

/** An entry in a teammate's file can make an agent count as connected while this owner's part is still to be written. */
export const canBeConnected = ({ installed, connected, managed }: Connection) => installed && !(connected && managed);

/** The agents on this machine. known are all that Runboard can connect. */
export function AgentChoice({ known, agents }: { known: Connection[]; agents: Selection<Connection> }) {
  const installed = known.filter((agent) => agent.installed);
  if (installed.length === 0) {
    const titles = known.map(({ title }) => title);
    return (
      <Choice title="Agents">
        <p className="text-muted">None was found on this machine. Connect one later, under Settings, Connect.</p>
        <p className="text-faint text-sm">Runboard looks on your PATH for {listed(titles)}.</p>
      </Choice>
    );
  }
  return (
    <Choice title="Agents">
      <div className="flex flex-wrap gap-x-5 gap-y-1">
        {installed.map((agent) =>
          canBeConnected(agent) ? (
            <Checkbox
              key={agent.agent}
              label={agent.title}
              checked={agents.ticked.includes(agent)}
              onChange={(on) => agents.set([agent], on)}
            />
          ) : (
            <StateLabel key={agent.agent} icon={Check} tone="ok">
              {agent.title} is connected
            </StateLabel>
          ),
        )}
      </div>
      {agents.all.length > 0 && (
        <p className="pl-5.5 text-faint text-sm">
          Found on this machine. Next you see what connecting writes into their settings.
        </p>
      )}
    </Choice>
  );
}
