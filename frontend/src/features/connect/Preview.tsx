import { Info } from "lucide-react";
import type { ConnectFile, ConnectPreview } from "@/api";
import { Badge, Callout, Diff } from "@/ui";
import { CarriedRules } from "./CarriedRules";

function FileChange({ change: { file, personal, created, removed, diff } }: { change: ConnectFile }) {
  return (
    <section aria-label={file} className="flex flex-col gap-1.5">
      <h3 className="flex items-center gap-2">
        <code className="wrap-anywhere font-medium text-sm">{file}</code>
        {(created || removed) && <Badge tone={created ? "ok" : "danger"}>{created ? "New" : "Removed"}</Badge>}
        <span className="ml-auto shrink-0 text-faint text-sm">
          {personal ? "Only for you" : "Shared with the team"}
        </span>
      </h3>
      <Diff patch={diff} />
    </section>
  );
}

/** All that a connect or a disconnect would write. */
export function Preview({ preview: { notes, carried, files } }: { preview: ConnectPreview }) {
  return (
    <>
      {notes.length > 0 && (
        <Callout icon={Info}>
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Callout>
      )}
      {!!carried?.length && <CarriedRules rules={carried} />}
      {files.length === 0 && <p className="text-muted">No file needs to change.</p>}
      {files.map((change) => (
        <FileChange key={change.file} change={change} />
      ))}
    </>
  );
}
