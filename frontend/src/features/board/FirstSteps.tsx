import { Bot, Check, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useOp } from "@/api";
import { listed } from "@/lib/format";
import { useProject } from "@/lib/project";
import { navigate } from "@/lib/route";
import { Button } from "@/ui";

interface StepProps {
  number: number;
  title: string;
  done?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

function Step({ number, title, done, action, children }: StepProps) {
  return (
    <li className="flex items-center gap-3 px-4 py-3">
      <span
        className={`flex size-6 shrink-0 items-center justify-center rounded-full text-sm ${done ? "bg-ok-soft text-ok" : "border text-muted"}`}
      >
        {done ? <Check role="img" aria-label="Done" /> : number}
      </span>
      <div className="min-w-0 flex-1">
        <p className="font-medium">{title}</p>
        <p className="text-muted text-sm">{children}</p>
      </div>
      {action}
    </li>
  );
}

/** What a board without cards shows over its columns: the way to a first landed card, with the next step marked. */
export function FirstSteps({ onCreate }: { onCreate: () => void }) {
  const agents = useOp("connect.list", { project: useProject() }, { fresh: true }).data;
  const connected = agents?.filter((agent) => agent.connected).map(({ title }) => title) ?? [];
  const mustConnect = !!agents?.some((agent) => agent.installed) && connected.length === 0;
  const connect = (
    <Button variant={mustConnect ? "primary" : "secondary"} icon={Bot} onClick={() => navigate({ screen: "connect" })}>
      Connect an agent
    </Button>
  );
  const create = (
    <Button variant={mustConnect ? "secondary" : "primary"} icon={Plus} keys="c" onClick={onCreate}>
      Create the first card
    </Button>
  );
  return (
    <div className="absolute inset-x-0 top-10 bottom-0 flex overflow-y-auto border-t bg-sunken">
      <div className="m-auto w-[620px] max-w-full p-6">
        <h2 className="font-semibold text-lg">No cards yet</h2>
        <p className="mt-0.5 text-muted">A card is a piece of work, kept as a Markdown file in this repository.</p>
        <ol aria-label="First steps" className="mt-4 divide-y rounded-lg border bg-surface">
          <Step
            number={1}
            title="Connect your agent"
            done={connected.length > 0}
            action={connected.length === 0 && connect}
          >
            {connected.length > 0
              ? `${listed(connected)} ${connected.length === 1 ? "is" : "are"} connected.`
              : "Its commands then come through the gate."}
          </Step>
          <Step number={2} title="Write down a task" action={create}>
            A title is enough. Agents can add cards too.
          </Step>
          <Step number={3} title="Hand it over, then land it">
            Open the card to start an agent on it. Its work lands once the checks pass on the merged code.
          </Step>
        </ol>
      </div>
    </div>
  );
}
