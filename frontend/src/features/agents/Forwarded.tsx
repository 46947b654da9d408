import { Check, Plug } from "lucide-react";
import type { Conversation } from "@/api";
import { plural } from "@/lib/format";
import { Button, Popover } from "@/ui";

/** The servers exactly as the agent was given them. */
export function Forwarded({ conversation: { forwarded, live, dir } }: { conversation: Conversation }) {
  if (forwarded.length === 0) return null;
  const trigger = (
    <Button size="sm" variant="ghost" icon={Plug}>
      {plural(forwarded.length, "server")}
    </Button>
  );
  return (
    <Popover label="Forwarded servers" align="end" trigger={trigger}>
      <h4 className="font-medium">Forwarded servers</h4>
      <p className="text-muted text-sm">
        {live
          ? "Each is an address of Runboard's, so your filters, guards and approvals apply."
          : "These addresses ended with the agent."}
      </p>
      <ul className="my-2 divide-y border-y">
        {forwarded.map(({ name, transport, url, reached }) => (
          <li key={name} className="py-1.5">
            <div className="flex items-center gap-2">
              <span className="truncate font-medium">{name}</span>
              <span className="flex-1 text-faint text-sm">{transport}</span>
              <span className="flex shrink-0 items-center gap-1 text-muted text-sm">
                {reached && <Check className="text-ok" />}
                {reached ? "Connected" : "Not used yet"}
              </span>
            </div>
            <p className="truncate font-mono text-faint text-xs" title={url}>
              {url}
            </p>
          </li>
        ))}
      </ul>
      <p className="wrap-anywhere text-muted text-sm">
        Works in <code className="text-xs">{dir}</code>
      </p>
    </Popover>
  );
}
