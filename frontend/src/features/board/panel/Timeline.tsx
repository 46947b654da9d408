import { ArrowRight, Dot, type LucideIcon, MessageSquare, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import type { CardDetail, TimelineEntry } from "@/api";
import { RunRow } from "@/features/runs";
import { Ago, Button, Part } from "@/ui";
import { useFacts } from "../context";
import { editCard } from "../writes";
import { MessageBox } from "./MessageBox";

const PAGE = 30;
const icons: Record<string, LucideIcon> = { created: Plus, edited: Pencil, moved: ArrowRight, note: MessageSquare };

function Line({ entry: { kind, actor, summary, at } }: { entry: TimelineEntry }) {
  const Icon = icons[kind] ?? Dot;
  return (
    <div className="flex gap-1.5 px-2 py-1 text-sm leading-5">
      <Icon className="mt-[3px] p-px text-faint" />
      <div className="wrap-anywhere min-w-0 flex-1 text-muted">
        <span className="mr-1.5 font-medium text-fg">{actor}</span>
        {kind === "note" ? <p className="whitespace-pre-wrap text-base text-fg">{summary}</p> : summary}
      </div>
      <span className="text-faint">
        <Ago time={at} />
      </span>
    </div>
  );
}

export function Timeline({ detail: { card, timeline } }: { detail: CardDetail }) {
  const { project } = useFacts();
  const [shown, setShown] = useState(PAGE);
  return (
    <Part title="Timeline">
      {!card.read_only && (
        <MessageBox
          card={card.key}
          label="Note"
          placeholder="Leave a note…"
          button="Add note"
          onSend={(note) => editCard(project, card.key, () => ({ note }))}
        />
      )}
      <ol className="-mx-2">
        {timeline.slice(0, shown).map((entry, at) => (
          // Counted from the oldest, an entry keeps its place as new ones arrive.
          <li key={entry.run?.run_id ?? timeline.length - at}>
            {entry.run ? <RunRow run={entry.run} /> : <Line entry={entry} />}
          </li>
        ))}
      </ol>
      {timeline.length > shown && (
        <Button size="sm" variant="ghost" onClick={() => setShown(shown + PAGE)}>
          Show earlier
        </Button>
      )}
    </Part>
  );
}
