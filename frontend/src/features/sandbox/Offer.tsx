import { useState } from "react";
import { type HostOffer, type Sandbox, type SandboxInput, useOp } from "@/api";
import { Checkbox, Sentence, VisibleText } from "@/ui";

export const promise = "Run commands without asking, in a sandbox that keeps them to this project, with undo.";

interface Offer {
  /** Missing until the self-test has ended, and where there is nothing to offer. */
  sandbox?: Sandbox;
  loading: boolean;
  hosts?: HostOffer[];
  /** What the owner has ticked, ready for sandbox.set. Missing if they were not asked. */
  choice?: SandboxInput;
  setEnabled: (enabled: boolean) => void;
  setHost: (host: string, allowed: boolean) => void;
}

/** The state of the offer to turn a project's sandbox on. It starts ticked, with all its hosts, unless the owner has declined before. */
export function useSandboxOffer(project: string): Offer {
  const status = useOp("sandbox.status", { project });
  const sandbox = status.data?.enabled ? undefined : status.data;
  const suggested = useOp("sandbox.suggestHosts", sandbox?.available ? { project } : null, { fresh: true });
  const hosts = suggested.error ? [] : suggested.data;
  const [ticked, setEnabled] = useState<boolean>();
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const chosen = (hosts ?? []).map(({ host }) => host).filter((host) => ticks.get(host) ?? true);
  return {
    sandbox,
    hosts,
    loading: status.isPending || suggested.isLoading,
    choice: sandbox?.available ? { project, enabled: ticked ?? !sandbox.decided, hosts: chosen } : undefined,
    setEnabled,
    setHost: (host, allowed) => setTicks(new Map(ticks).set(host, allowed)),
  };
}

export function HostChoices({ offer: { hosts, choice, setHost } }: { offer: Offer }) {
  if (!hosts) return <p className="text-faint text-sm">Looking for the hosts that this project needs…</p>;
  if (hosts.length === 0) return <p className="text-faint text-sm">You are asked before a command reaches any host.</p>;
  return (
    <div className="flex flex-col gap-1">
      <p className="text-faint text-sm">
        They may reach the hosts of your remotes and package tools. You are asked about any other.
      </p>
      <div className="flex flex-wrap gap-x-4 gap-y-1">
        {hosts.map(({ host, tools }) => (
          <Checkbox
            key={host}
            checked={!!choice?.hosts?.includes(host)}
            onChange={(allowed) => setHost(host, allowed)}
            label={
              <code title={`Used by ${tools.join(", ")}`} className="text-sm">
                <VisibleText text={host} />
              </code>
            }
          />
        ))}
      </div>
    </div>
  );
}

/** Why the self-test failed, and what to do. */
export function Fault({ sandbox: { reason, remedy = "" } }: { sandbox: Sandbox }) {
  return <Sentence text={`${reason} ${remedy}`} />;
}

/** The sandbox's part of the set-up dialog. */
export function SandboxOffer({ offer }: { offer: Offer }) {
  const { sandbox, choice } = offer;
  if (!sandbox) return null;
  if (!choice) {
    return (
      <p className="text-muted">
        It does not work here, so commands that no rule covers will ask. <Fault sandbox={sandbox} />
      </p>
    );
  }
  return (
    <>
      <Checkbox label={promise} checked={choice.enabled} onChange={offer.setEnabled} />
      <div className="pl-5.5">
        {choice.enabled ? (
          <HostChoices offer={offer} />
        ) : (
          <p className="text-faint text-sm">Without it, commands that no rule covers ask you first.</p>
        )}
      </div>
    </>
  );
}
