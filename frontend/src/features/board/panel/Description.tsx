import { GitMerge, Pencil } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from "react";
import type { CardDetail } from "@/api";
import { useStore } from "@/lib/store";
import { Button, Callout, CodeEditor, Diff, Markdown, Part, Segmented, toast, toastError } from "@/ui";
import { entering } from "../cursor";
import { useField } from "./field";
import { carryTick, forReading } from "./reading";
import { leaveField } from "./Title";

/** Past this many characters, rendering Markdown would stall the page. */
const MAX_RENDERED = 100_000;

const modes = [
  { id: "write" as const, title: "Write" },
  { id: "preview" as const, title: "Preview" },
];

function Rendered({ text, onChange }: { text: string; onChange?: (text: string) => void }) {
  const shown = useMemo(() => forReading(text), [text]);
  if (text.length > MAX_RENDERED) {
    return <CodeEditor label="Description text" language="markdown" value={text} className="h-96" />;
  }
  if (shown.trim() === "") return <p className="text-faint">No description.</p>;
  return <Markdown text={shown} onChange={onChange && ((ticked) => onChange(carryTick(text, shown, ticked)))} />;
}

export function Description({ detail }: { detail: CardDetail }) {
  const { card, description: onDisk = detail.body } = detail;
  const body = useField(card.key, "body", onDisk);
  const [mode, setMode] = useState<"write" | "preview">("write");
  // A draft that comes back with its card leaves the focus on the board; each wish to edit takes it.
  const [wishes, setWishes] = useState(0);
  const [ticked, setTicked] = useState<string>();
  const edit = () => {
    if (card.read_only) return;
    if (!body.editing) body.type(onDisk);
    setMode("write");
    setWishes(wishes + 1);
  };

  const buttons = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (wishes > 0 || body.conflict) buttons.current?.scrollIntoView({ block: "nearest" });
  }, [wishes, body.conflict]);
  const asked = useStore(entering) === "description";
  useEffect(() => {
    if (!asked || !entering.get()) return;
    entering.set(undefined);
    edit();
  });

  const tick = async (text: string) => {
    setTicked(text);
    const saved = await body.replace(ticked ?? onDisk, text).catch(toastError);
    setTicked((shown) => (shown === text ? undefined : shown));
    if (saved === false) toast("The card changed on disk just now. Tick the box again.", { error: true });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    leaveField(event.currentTarget);
    if (!body.changed) body.drop();
  };
  const merge = async () => {
    const { mergeBoth } = await import("./merge");
    body.rebase(mergeBoth(body.base, onDisk, body.text));
    edit();
  };

  if (!body.editing) {
    const button = (
      <Button size="sm" variant="ghost" icon={Pencil} aria-label="Edit description" className="-mr-2" onClick={edit}>
        Edit
      </Button>
    );
    return (
      <Part title="Description" aside={!card.read_only && button}>
        <Rendered text={ticked ?? onDisk} onChange={card.read_only ? undefined : tick} />
      </Part>
    );
  }
  return (
    <Part title="Description" aside={<Segmented label="View" options={modes} value={mode} onChange={setMode} />}>
      {mode === "write" ? (
        // biome-ignore lint/a11y/noStaticElementInteractions: it hears Escape from the editor inside it
        <div onKeyDown={onKeyDown}>
          <CodeEditor
            key={wishes}
            label="Description text"
            language="markdown"
            placeholder="Markdown. Start a line with - [ ] for a checklist."
            autoFocus={wishes > 0}
            value={body.text}
            onChange={body.type}
            onSave={body.save}
            className="max-h-[50vh] min-h-40"
          />
        </div>
      ) : (
        <div className="min-h-40 rounded-md border p-3">
          <Rendered text={body.text} onChange={body.type} />
        </div>
      )}
      {body.conflict && (
        <Callout tone="danger">The description changed on disk while you were editing. Both are kept here.</Callout>
      )}
      <div ref={buttons} className="flex scroll-mb-28 flex-wrap items-center justify-end gap-2">
        {body.conflict ? (
          <>
            <Button onClick={body.discard}>Use theirs</Button>
            <Button onClick={body.overwrite}>Keep mine</Button>
            <Button variant="primary" icon={GitMerge} onClick={merge}>
              Merge both
            </Button>
          </>
        ) : (
          <>
            {body.changed && <span className="flex-1 text-faint text-sm">Draft kept</span>}
            <Button onClick={body.discard}>{body.changed ? "Discard" : "Cancel"}</Button>
            <Button variant="primary" keys="mod+enter" busy={body.saving} onClick={body.save}>
              Save
            </Button>
          </>
        )}
      </div>
      {body.conflict && (
        <figure aria-label="Their change">
          <figcaption className="mb-1 text-faint text-sm">Their change</figcaption>
          <Diff before={body.base} after={onDisk} context={2} />
        </figure>
      )}
    </Part>
  );
}
