import { Container } from "lucide-react";
import { useState } from "react";
import { type Project, useOp, useOpMutation } from "@/api";
import { navigate } from "@/lib/route";
import { Button, Callout } from "@/ui";
import { promise } from "./Offer";
import { TurnOnDialog } from "./TurnOnDialog";

/** Offers the sandbox until the owner has chosen, and says so if it is on and does not work. */
export function SandboxBanner({ project: { root, initialized } }: { project: Project }) {
  const sandbox = useOp("sandbox.status", { project: root }).data;
  const decline = useOpMutation("sandbox.set");
  const [choosing, setChoosing] = useState(false);
  if (sandbox?.enabled && !sandbox.available) {
    const why = (
      <Button size="sm" onClick={() => navigate({ screen: "sandbox" })}>
        See why
      </Button>
    );
    return (
      <Callout banner tone="danger" actions={why}>
        The sandbox does not work here, so nothing is confined, and commands that no rule covers ask you first.
      </Callout>
    );
  }
  const actions = (
    <>
      <Button size="sm" variant="primary" onClick={() => setChoosing(true)}>
        Turn on…
      </Button>
      <Button size="sm" variant="ghost" onClick={() => decline.mutate({ project: root, enabled: false })}>
        No thanks
      </Button>
    </>
  );
  return (
    <>
      {/* A project that is not set up yet gets the offer in its set-up dialog. */}
      {initialized && sandbox?.available && !sandbox.decided && (
        <Callout banner tone="accent" icon={Container} actions={actions}>
          {promise}
        </Callout>
      )}
      {choosing && <TurnOnDialog project={root} onClose={() => setChoosing(false)} />}
    </>
  );
}
