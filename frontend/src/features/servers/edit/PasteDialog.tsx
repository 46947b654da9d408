import { CircleAlert, KeyRound, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { type Destination, type ParsedServer, type ServerEdit, type TextMark, useOp, useOpMutation } from "@/api";
import { plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import { useDebounced } from "@/lib/time";
import { Badge, Button, Checkbox, CodeEditor, Dialog, ErrorNote, Input, Select } from "@/ui";
import { changeDraft, type Row, stage } from "../draft";
import { destinationIds, destinations, transportNames } from "../labels";
import { closeUnlessTyped } from "./controls";
import { PreviewNotes } from "./PreviewNotes";
import { usePreview } from "./usePreview";

const example = `{
  "mcpServers": {
    "docs": {
      "url": "https://example.com/mcp",
      "headers": { "Authorization": "Bearer …" }
    }
  }
}`;

/** What the owner decides about each server in the text. */
interface Choice {
  name: string;
  destination: Destination;
  skipped?: boolean;
}

function Marks({ marks }: { marks: TextMark[] }) {
  return (
    <ul aria-label="Faults in the text" aria-live="polite" className="flex flex-col gap-1 empty:hidden">
      {marks.map(({ line, column, message, warning }) => (
        <li key={`${line} ${column} ${message}`} className="flex items-start gap-2">
          {warning ? (
            <TriangleAlert className="mt-[3px] text-muted" />
          ) : (
            <CircleAlert className="mt-[3px] text-danger" />
          )}
          <span className="shrink-0 font-medium">Line {line}</span>
          <span className="wrap-anywhere text-muted">{message}</span>
        </li>
      ))}
    </ul>
  );
}

interface FoundProps {
  server: ParsedServer;
  choice: Choice;
  exists: boolean;
  onChange: (choice: Choice) => void;
}

function Found({ server, choice, exists, onChange }: FoundProps) {
  return (
    <li className="flex items-center gap-2 py-1.5 pr-1.5 pl-3">
      <Checkbox
        hideLabel
        label={`Add ${server.name}`}
        checked={!choice.skipped}
        onChange={(add) => onChange({ ...choice, skipped: !add })}
      />
      <Input
        mono
        required
        aria-label={`Name of ${server.name}`}
        disabled={choice.skipped}
        className="w-44"
        value={choice.name}
        onChange={(event) => onChange({ ...choice, name: event.target.value })}
      />
      <span className="flex flex-1 items-center gap-1.5">
        <Badge>{transportNames[server.spec.transport]}</Badge>
        {server.has_token && (
          <Badge tone="accent" icon={KeyRound}>
            Token
          </Badge>
        )}
        {exists && <Badge>Name in use</Badge>}
      </span>
      <Select
        aria-label={`Save ${server.name} to`}
        disabled={choice.skipped}
        className="w-48"
        value={choice.destination}
        onChange={(event) => onChange({ ...choice, destination: event.target.value as Destination })}
      >
        {destinationIds.map((id) => (
          <option key={id} value={id}>
            {destinations[id].title}
          </option>
        ))}
      </Select>
    </li>
  );
}

export function PasteDialog(props: { rows: Row[]; onStaged: (key: string) => void; onClose: () => void }) {
  const project = useProject();
  const [text, setText] = useState("");
  const [choices, setChoices] = useState(new Map<string, Choice>());
  const settled = useDebounced(text);
  const parse = useOp("servers.parse", settled.trim() ? { text: settled } : null, { fresh: true, keepPrevious: true });
  const parsed = text.trim() ? parse.data : undefined;

  const found = (parsed?.servers ?? []).map((server) => {
    const choice: Choice = choices.get(server.name) ?? { name: server.name, destination: server.destination };
    return { server, choice };
  });
  const edits = found
    .filter(({ choice }) => !choice.skipped)
    .map(({ server: { spec }, choice: { name, destination } }): ServerEdit => {
      return { kind: "put", name: name.trim(), spec, destination };
    });
  const twice = edits.find(({ name }, index) => edits.findIndex((other) => other.name === name) < index);
  const preview = usePreview(twice ? [] : edits);
  const check = useOpMutation("servers.preview", { quiet: true });

  const ready = edits.length > 0 && !twice && settled === text && !parse.isFetching;
  const keep = () => {
    changeDraft(project, (draft) => edits.reduce(stage, draft));
    props.onStaged(edits[0]?.name ?? "");
  };
  const submit = () => ready && check.mutate({ project, edits }, { onSuccess: keep });
  const cancel = () => closeUnlessTyped(text.trim() !== "", props.onClose);
  const error = twice ? new Error(`Two servers are named “${twice.name}”.`) : (parse.error ?? check.error);
  return (
    <Dialog
      size="lg"
      title="Paste JSON"
      description="A whole file or a single entry, from any editor or README. Comments and Codex's TOML are fine."
      onClose={cancel}
      onSubmit={submit}
      footer={
        <>
          <div className="mr-auto min-w-0 text-faint text-sm">
            {error ? <ErrorNote error={error} /> : "You see a diff before anything is written."}
          </div>
          <Button onClick={cancel}>Cancel</Button>
          <Button type="submit" variant="primary" keys="mod+enter" disabled={!ready} busy={check.isPending}>
            {edits.length > 0 ? `Add ${plural(edits.length, "server")}` : "Add"}
          </Button>
        </>
      }
    >
      <CodeEditor
        autoFocus
        label="Server configuration"
        language="json"
        className="h-[clamp(140px,32vh,280px)]"
        placeholder={example}
        problems={parsed?.marks}
        value={text}
        onSave={submit}
        onChange={(typed) => {
          check.reset();
          setText(typed);
        }}
      />
      <Marks marks={parsed?.marks ?? []} />
      {parsed && found.length + parsed.marks.length === 0 && (
        <p className="text-muted">This text holds no server. An entry needs a “command” or a “url”.</p>
      )}
      {found.length > 0 && (
        <ul aria-label="Servers in the text" className="divide-y rounded-md border">
          {found.map(({ server, choice }) => (
            <Found
              key={server.name}
              server={server}
              choice={choice}
              exists={props.rows.some(({ key }) => key === choice.name.trim())}
              onChange={(next) => {
                check.reset();
                setChoices(new Map(choices).set(server.name, next));
              }}
            />
          ))}
        </ul>
      )}
      {preview && <PreviewNotes preview={preview} />}
    </Dialog>
  );
}
