import type { AgentUsage } from "@/api";
import { formatCount } from "@/lib/format";
import { Button, Popover } from "@/ui";

function formatCost(cost: number, currency = "") {
  const amount = Math.max(cost, 0.01).toFixed(2);
  return (cost < 0.01 ? "<" : "") + (currency === "USD" ? `$${amount}` : `${amount} ${currency}`);
}

function Ring({ percent }: { percent: number }) {
  return (
    <svg aria-hidden viewBox="0 0 16 16" fill="none" strokeWidth={2.5} className="size-3! shrink-0 -rotate-90">
      <circle cx={8} cy={8} r={6} className="stroke-line-strong" />
      <circle cx={8} cy={8} r={6} pathLength={100} strokeDasharray={`${percent} 100`} className="stroke-accent-fg" />
    </svg>
  );
}

/** How full the model's context is and what the conversation has cost, as far as the agent says. */
export function Usage({ agent, usage = {} }: { agent: string; usage?: AgentUsage }) {
  const { context_used = 0, context_size, input_tokens, output_tokens, cached_tokens, cost, currency } = usage;
  const percent = context_size ? Math.min(100, Math.round((100 * context_used) / context_size)) : undefined;
  const price = cost ? formatCost(cost, currency) : undefined;
  const rows = Object.entries({
    Context: context_size && `${formatCount(context_used)} of ${formatCount(context_size)} tokens`,
    Input: input_tokens && `${formatCount(input_tokens)} tokens`,
    "Read from cache": cached_tokens && `${formatCount(cached_tokens)} tokens`,
    Output: output_tokens && `${formatCount(output_tokens)} tokens`,
    Cost: price,
  }).filter(([, value]) => value);
  if (rows.length === 0) return null;
  const summary = [percent !== undefined && `${percent}%`, price].filter(Boolean).join(" · ") || "Tokens";
  const trigger = (
    <Button size="sm" variant="ghost" aria-label={`Usage: ${summary}`} className="px-1.5! font-normal! tabular-nums">
      {percent !== undefined && <Ring percent={percent} />}
      {summary}
    </Button>
  );
  return (
    <Popover label="Usage" align="end" side="top" trigger={trigger}>
      <h4 className="font-medium">Usage</h4>
      <dl className="my-2 divide-y border-y">
        {rows.map(([name, value]) => (
          <div key={name} className="flex justify-between gap-3 py-1.5">
            <dt className="text-muted">{name}</dt>
            <dd className="tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      <p className="text-muted text-sm">
        As {agent} reports it. {price ? "The cost is its estimate, not your bill." : "It has named no cost."}
      </p>
    </Popover>
  );
}
