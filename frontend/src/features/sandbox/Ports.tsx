import { ArrowUpRight } from "lucide-react";
import { type ForwardedPort, openURL, useOp } from "@/api";
import { baseName } from "@/lib/format";

/** A test suite can open dozens of ports at once, and they must not push everything else aside. */
const MOST_SHOWN = 3;

function PortLink({ port, className, tabIndex }: { port: ForwardedPort; className: string; tabIndex?: number }) {
  const address = `localhost:${port.owner}`;
  const moved = port.owner === port.inside ? "" : ` It is port ${port.inside} there, which is taken on your localhost.`;
  return (
    <button
      type="button"
      tabIndex={tabIndex}
      title={`A server in the sandbox of ${port.card ?? baseName(port.project)}.${moved}`}
      onClick={() => openURL(`http://${address}`)}
      className={`inline-flex shrink-0 items-center gap-0.5 text-accent-fg hover:underline ${className}`}
    >
      {address}
      <ArrowUpRight className="size-3" />
    </button>
  );
}

/** Links to the servers that listen in a card's sandbox. ports are those of the card's project. */
export function CardPorts({ ports, card, tabIndex }: { ports: ForwardedPort[]; card: string; tabIndex?: number }) {
  return ports
    .filter((port) => port.card?.toLowerCase() === card.toLowerCase())
    .slice(0, MOST_SHOWN)
    .map((port) => (
      <PortLink key={port.owner} port={port} tabIndex={tabIndex} className="h-5 rounded bg-hover px-1.5 text-xs" />
    ));
}

/** The status bar's items for the servers in all sandboxes, but for those whose address a service shows already. */
export function OtherPorts({ shown }: { shown: string[] }) {
  const known = shown.map((address) => Number(new URL(address).port));
  const ports = (useOp("sandbox.ports", {}).data ?? []).filter((port) => !known.includes(port.owner));
  return (
    <>
      {ports.slice(0, MOST_SHOWN).map((port) => (
        <li key={port.owner} className="flex shrink-0 items-center gap-1.5 border-l pl-3">
          <span className="size-1.5 rounded-full bg-ok" />
          <span className="font-medium text-fg">{port.card ?? baseName(port.project)}</span>
          <PortLink port={port} className="mx-1" />
        </li>
      ))}
      {ports.length > MOST_SHOWN && (
        <li className="flex shrink-0 items-center">and {ports.length - MOST_SHOWN} more</li>
      )}
    </>
  );
}
