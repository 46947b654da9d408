import { Undo2 } from "lucide-react";
import { isCode, type ServerEdit, useOp, useOpMutation } from "@/api";
import { plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import { Button, Callout, Dialog, Diff, ErrorNote, IconButton, Loading, toast, VisibleText } from "@/ui";
import { changeDraft, keyOf, markValue, type Row, unstage, useMarks } from "./draft";
import { PreviewNotes } from "./edit/PreviewNotes";
import { describeEdit, destinations } from "./labels";
import { PlainValues } from "./PlainValues";

interface Props {
  edits: ServerEdit[];
  rows: Row[];
  onSaved: () => void;
  onClose: () => void;
}

function Change({ edit, exists }: { edit: ServerEdit; exists: boolean }) {
  const project = useProject();
  const { word, icon: Icon } = describeEdit(edit, exists);
  return (
    <li className="flex h-8 items-center gap-2 pr-1 pl-3">
      <Icon className="text-muted" />
      <span className="min-w-0 flex-1 truncate">
        <span className="text-muted">{word}</span>{" "}
        <span className="font-medium">
          <VisibleText text={keyOf(edit) === edit.name ? edit.name : `${keyOf(edit)} → ${edit.name}`} />
        </span>
      </span>
      {edit.spec && edit.destination && (
        <span className="text-faint text-sm">{destinations[edit.destination].title}</span>
      )}
      <IconButton
        size="sm"
        icon={Undo2}
        label={`Discard the change to ${edit.name}`}
        onClick={() => changeDraft(project, (edits) => unstage(edits, keyOf(edit)))}
      />
    </li>
  );
}

/** The last step before any file is written. What it saves is what its diff showed. */
export function ReviewDialog({ edits, rows, onSaved, onClose }: Props) {
  const project = useProject();
  const marked = useMarks();
  const draft = { project, edits, marked };
  const {
    data: preview,
    error,
    isFetching,
    refetch,
  } = useOp("servers.preview", draft, { fresh: true, keepPrevious: true });
  const save = useOpMutation("servers.save", {
    onSuccess: (_, saved) => {
      onSaved();
      changeDraft(project, (now) => now.filter((edit) => !saved.edits.includes(edit)));
      toast(`Saved ${plural(saved.edits.length, "change")}.`);
    },
    onError: (failure) => isCode(failure, "conflict") && refetch(),
  });
  const ready = preview && !error && !isFetching;
  return (
    <Dialog
      size="lg"
      focus="dialog"
      title={`Save ${plural(edits.length, "change")}`}
      description={
        edits.some(({ kind }) => kind === "put" || kind === "enable") &&
        "An entry that you added or edited counts as accepted, and starts if it is on."
      }
      onClose={onClose}
      onSubmit={() => ready && !save.isPending && save.mutate({ ...draft, digest: preview.digest })}
      footer={
        <>
          <Button onClick={onClose}>Back</Button>
          <Button type="submit" variant="primary" keys="mod+enter" disabled={!ready} busy={save.isPending}>
            Save
          </Button>
        </>
      }
    >
      <ErrorNote error={error ?? save.error} />
      <ul aria-label="Changes" className="divide-y rounded-md border">
        {edits.map((edit) => (
          <Change key={keyOf(edit)} edit={edit} exists={rows.some((row) => row.edit === edit && row.server)} />
        ))}
      </ul>
      {!preview && !error && <Loading label="Comparing" />}
      {preview && !error && (
        <>
          <PlainValues values={preview.values} marked={marked} onMark={markValue} />
          <PreviewNotes preview={preview} />
          {preview.files.length === 0 && <Callout>No file changes.</Callout>}
          {preview.files.map(({ destination, file, diff }) => (
            <section key={file} aria-label={destinations[destination].title} className="flex flex-col gap-1.5">
              <h3 className="flex items-baseline gap-2">
                <span className="shrink-0 font-medium">{destinations[destination].title}</span>
                {destination !== "project" && (
                  <code title={file} className="truncate text-faint text-xs">
                    {file}
                  </code>
                )}
              </h3>
              <Diff patch={diff} />
            </section>
          ))}
        </>
      )}
    </Dialog>
  );
}
