import { useState } from "react";
import { type CardRef, type Landing, useOp, useOpMutation, type Work, type Worktree } from "@/api";
import { FindingsNote } from "@/features/findings";
import { useDraft } from "@/lib/drafts";
import { plural } from "@/lib/format";
import { Button, Callout, Checkbox, Dialog, ErrorNote, Field, FileNames, Segmented, Textarea, VisibleText } from "@/ui";
import { promiseOf, type Way } from "./words";

const ways: { id: Way; title: string }[] = [
  { id: "merge", title: "Merge" },
  { id: "squash", title: "Squash" },
  { id: "pull_request", title: "Pull request" },
];

const hints: Record<Way, string> = {
  merge: "The card's own commits are kept. Your commit hooks and signing apply.",
  squash: "It all becomes one commit. Your commit hooks and signing apply.",
  pull_request: "The first line is the title. The proof is added to the text.",
};

interface Props {
  subject: CardRef;
  tree: Worktree;
  work: Work;
  /** The card's last landing. If that did not land, its choices are offered again. */
  last?: Landing;
  onClose: () => void;
}

export function LandDialog({ subject, tree, work: current, last, onClose }: Props) {
  // The change is kept as it was when the dialog opened, so that a later edit cannot land unseen.
  const [work] = useState(current);
  const { data: preview, error } = useOp("landings.preview", subject, { fresh: true });
  const earlier = last?.state === "landed" ? undefined : last;
  const [way, setWay] = useState<Way>(earlier?.pull_request ? "pull_request" : earlier?.squash ? "squash" : "merge");
  const [override, setOverride] = useState(false);
  const { draft, set: setDraft } = useDraft(subject.project, subject.card, "Commit message");
  const message = draft?.text ?? earlier?.message ?? preview?.message ?? "";
  const land = useOpMutation("landings.add", {
    quiet: true,
    onSuccess: () => {
      setDraft();
      onClose();
    },
  });
  const pull_request = way === "pull_request";
  const obstacle = preview?.obstacle ?? (pull_request ? preview?.no_pull_request : undefined);
  const ready = !!preview && !obstacle && !!message.trim();
  const submit = () => {
    if (ready) land.mutate({ ...subject, message, squash: way === "squash", pull_request, override, tree: work.to });
  };
  return (
    <Dialog
      title={`Land ${subject.card} on ${tree.base}`}
      description={preview ? promiseOf(preview, tree.base, way, override) : "Working out the merge…"}
      onClose={onClose}
      onSubmit={submit}
      footer={
        <Button type="submit" variant="primary" keys="mod+enter" disabled={!ready} busy={land.isPending}>
          {pull_request ? "Propose" : override ? "Land unchecked" : "Land"}
        </Button>
      }
    >
      <Contents work={work} commits={preview?.commits ?? []} />
      <FindingsNote subject={subject} />
      {obstacle && <Callout tone="danger">{obstacle}</Callout>}
      {preview && preview.conflicts.length > 0 && !pull_request && (
        <Callout>
          These files conflict with {tree.base}. Landing sends them to the card's agent, or else to your inbox.
          <FileNames names={preview.conflicts} />
        </Callout>
      )}
      <div className="self-start">
        <Segmented label="How it lands" value={way} onChange={setWay} options={ways} />
      </div>
      <Field label="Message" hint={hints[way]}>
        <Textarea
          required
          value={message}
          onChange={(event) => setDraft({ text: event.target.value, base: preview?.message ?? "" })}
        />
      </Field>
      {!!preview?.checks.length && <Checkbox label="Skip the checks" checked={override} onChange={setOverride} />}
      <ErrorNote error={error ?? land.error} />
    </Dialog>
  );
}

const SHOWN = 6;

function Contents({ work, commits }: { work: Work; commits: string[] }) {
  const subjects = [...new Set(commits)];
  return (
    <section aria-label="What will land" className="flex shrink-0 flex-col gap-1 rounded-lg border px-3 py-2 text-sm">
      <h3 className="font-medium text-muted">
        {plural(work.total, "file")}
        {commits.length > 0 && `, ${plural(commits.length, "commit")}`}
      </h3>
      {work.files.slice(0, SHOWN).map(({ path, status, added, removed }) => (
        <div key={path} className="flex gap-2">
          <code className="min-w-0 flex-1 truncate">
            <VisibleText text={path} />
          </code>
          {status !== "modified" && <span className="text-muted">{status}</span>}
          {added > 0 && <span className="text-ok tabular-nums">+{added}</span>}
          {removed > 0 && <span className="text-danger tabular-nums">−{removed}</span>}
        </div>
      ))}
      {work.total > SHOWN && <p className="text-muted">and {plural(work.total - SHOWN, "more file")}</p>}
      {subjects.length > 0 && (
        <ul aria-label="Commits" className="mt-1 border-t pt-1.5 text-muted">
          {subjects.slice(0, SHOWN).map((text) => (
            <li key={text} className="truncate">
              <VisibleText text={text} />
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
