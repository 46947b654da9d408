import { useOpMutation } from "@/api";
import { baseName } from "@/lib/format";
import { Button, Callout, Dialog, ErrorNote, toast } from "@/ui";
import { Fault, HostChoices, promise, useSandboxOffer } from "./Offer";

/** Turns the sandbox on for a project that is set up already, with the hosts that the owner leaves ticked. */
export function TurnOnDialog({ project, onClose }: { project: string; onClose: () => void }) {
  const offer = useSandboxOffer(project);
  const set = useOpMutation("sandbox.set", {
    quiet: true,
    onSuccess({ enabled }) {
      if (!enabled) return;
      toast("The sandbox is on.");
      onClose();
    },
  });
  return (
    <Dialog
      title={`Turn on the sandbox for ${baseName(project)}`}
      description={promise}
      onClose={onClose}
      onSubmit={() => set.mutate({ project, enabled: true, hosts: offer.choice?.hosts })}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={set.isPending}>
            Turn on
          </Button>
        </>
      }
    >
      <ErrorNote error={set.error} />
      {offer.sandbox?.available === false ? (
        <Callout tone="danger">
          <Fault sandbox={offer.sandbox} />
        </Callout>
      ) : (
        <HostChoices offer={offer} />
      )}
    </Dialog>
  );
}
