import { Check, FileCheck } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type Change, queryClient, refresh, useOp, useOpMutation } from "@/api";
import { plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import { navigate } from "@/lib/route";
import { Button, EmptyState, ErrorNote, Loading, Page, Section, toast } from "@/ui";
import { ChangeRow } from "./ChangeRow";

const WAKE_MS = 500;

/** False for a moment after the lists change, so that a click never answers what has just moved under it. */
function useSettled(...lists: Change[][]): boolean {
  const ids = lists.map((changes) => changes.map(({ id }) => id).join()).join(" ");
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(setSettled, WAKE_MS, ids);
    return () => clearTimeout(timer);
  }, [ids]);
  return settled === ids;
}

function useDecision(op: "trust.accept" | "trust.decline", done: string) {
  return useOpMutation(op, {
    onSuccess(review, { project, ids }) {
      queryClient.setQueryData(["trust.review", { project }], review);
      toast(`${done} ${plural(ids.length, "change")}.`);
    },
    onError: () => refresh("trust.review"),
  });
}

function ChangesByFile({ changes, buttons }: { changes: Change[]; buttons: (change: Change) => ReactNode }) {
  const project = useProject();
  const openFile = useOpMutation("app.openInEditor");
  return [...new Set(changes.map(({ file }) => file))].map((file) => (
    <section key={file} aria-label={file} className="rounded-lg border">
      <div className="flex items-center gap-2 rounded-t-lg border-b bg-sunken py-1.5 pr-2 pl-3">
        <h3 className="flex-1 truncate font-medium font-mono text-sm">{file}</h3>
        <Button size="sm" variant="ghost" onClick={() => openFile.mutate({ project, file })}>
          Open in editor
        </Button>
      </div>
      <ul className="divide-y">
        {changes
          .filter((change) => change.file === file)
          .map((change) => (
            <ChangeRow key={change.id} change={change} buttons={buttons(change)} />
          ))}
      </ul>
    </section>
  ));
}

export default function ReviewScreen() {
  const project = useProject();
  const { data, error } = useOp("trust.review", { project }, { fresh: true });
  const { changes = [], declined = [] } = data ?? {};
  const settled = useSettled(changes, declined);
  const accept = useDecision("trust.accept", "Accepted");
  const decline = useDecision("trust.decline", "Declined");
  if (!data) return <Loading error={error} />;

  if (changes.length + declined.length === 0) {
    const back = <Button onClick={() => navigate({ screen: "board" })}>Back to the board</Button>;
    return (
      <EmptyState icon={FileCheck} title="Nothing to review" actions={back}>
        When a pull or an agent changes rules, actions, columns, servers or guards, the change waits here for you.
      </EmptyState>
    );
  }
  const ready = settled && !accept.isPending && !decline.isPending;
  const latest = accept.submittedAt > decline.submittedAt ? accept : decline;
  const decides = (decision: typeof accept, chosen: Change[]) => ({
    "aria-disabled": !ready,
    onClick: () => ready && decision.mutate({ project, ids: chosen.map(({ id }) => id) }),
  });
  const acceptButton = (change: Change) => (
    <Button size="sm" aria-label={`Accept: ${change.summary}`} {...decides(accept, [change])}>
      Accept
    </Button>
  );
  const bothButtons = (change: Change) => (
    <>
      <Button size="sm" variant="ghost" aria-label={`Decline: ${change.summary}`} {...decides(decline, [change])}>
        Decline
      </Button>
      {acceptButton(change)}
    </>
  );
  return (
    <Page
      title="Changes to review"
      description={
        changes.length > 0 ? "Made outside Runboard, and inactive until you accept them." : "Nothing waits for you."
      }
      actions={
        changes.length > 0 && (
          <>
            <Button className="ml-6" {...decides(decline, changes)}>
              Decline all
            </Button>
            <Button variant="primary" icon={Check} {...decides(accept, changes)}>
              {changes.length > 1 ? `Accept all ${changes.length}` : "Accept all"}
            </Button>
          </>
        )
      }
    >
      <ErrorNote error={latest.error} />
      <ChangesByFile changes={changes} buttons={bothButtons} />
      {declined.length > 0 && (
        <Section title="Declined">
          <div className="flex flex-col gap-3">
            <p className="text-muted">These changes have no effect unless you accept them.</p>
            <ChangesByFile changes={declined} buttons={acceptButton} />
          </div>
        </Section>
      )}
    </Page>
  );
}
