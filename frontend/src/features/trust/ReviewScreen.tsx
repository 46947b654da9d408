import { Check, FileCheck } from "lucide-react";
import { useEffect, useState } from "react";
import { type Change, queryClient, refresh, useOp, useOpMutation } from "@/api";
import { plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import { navigate } from "@/lib/route";
import { Button, EmptyState, ErrorNote, Loading, Page, toast } from "@/ui";
import { ChangeRow } from "./ChangeRow";

const WAKE_MS = 500;

/** False for a moment after the list changes, so that a click never accepts what has just moved under it. */
function useSettled(changes: Change[] = []): boolean {
  const ids = changes.map(({ id }) => id).join();
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(setSettled, WAKE_MS, ids);
    return () => clearTimeout(timer);
  }, [ids]);
  return settled === ids;
}

export default function ReviewScreen() {
  const project = useProject();
  const { data, error } = useOp("trust.review", { project }, { fresh: true });
  const settled = useSettled(data?.changes);
  const openFile = useOpMutation("app.openInEditor");
  const mutation = useOpMutation("trust.accept", {
    onSuccess(review, { ids }) {
      queryClient.setQueryData(["trust.review", { project }], review);
      toast(`Accepted ${plural(ids.length, "change")}.`);
    },
    onError: () => refresh("trust.review"),
  });
  if (!data) return <Loading error={error} />;

  const { changes } = data;
  if (changes.length === 0) {
    const back = <Button onClick={() => navigate({ screen: "board" })}>Back to the board</Button>;
    return (
      <EmptyState icon={FileCheck} title="Nothing to review" actions={back}>
        When a pull or an agent changes rules, actions, columns, servers or guards, the change waits here for you.
      </EmptyState>
    );
  }
  const ready = settled && !mutation.isPending;
  const accepts = (chosen: Change[]) => ({
    "aria-disabled": !ready,
    onClick: () => ready && mutation.mutate({ project, ids: chosen.map(({ id }) => id) }),
  });
  const files = [...new Set(changes.map(({ file }) => file))];
  return (
    <Page
      title="Changes to review"
      description="Made outside Runboard, and inactive until you accept them."
      actions={
        <Button variant="primary" icon={Check} className="ml-6" {...accepts(changes)}>
          {changes.length > 1 ? `Accept all ${changes.length}` : "Accept all"}
        </Button>
      }
    >
      <ErrorNote error={mutation.error} />
      {files.map((file) => (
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
                <ChangeRow
                  key={change.id}
                  change={change}
                  accept={
                    <Button size="sm" aria-label={`Accept: ${change.summary}`} {...accepts([change])}>
                      Accept
                    </Button>
                  }
                />
              ))}
          </ul>
        </section>
      ))}
    </Page>
  );
}
