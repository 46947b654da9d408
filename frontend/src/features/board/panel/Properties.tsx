import { X } from "lucide-react";
import { useMemo } from "react";
import type { Card } from "@/api";
import { openLog } from "@/lib/route";
import { Ago, Button, Menu, MenuItem, toast, toastError } from "@/ui";
import { distinct } from "../BoardToolbar";
import { useFacts } from "../context";
import { Avatar, ColumnIcon, EntryMark, entries } from "../marks";
import { moveCard } from "../moves";
import { editCard } from "../writes";
import { Links } from "./Links";
import { Adder, Row } from "./rows";

export function Properties({ card, cards }: { card: Card; cards: Card[] }) {
  const { project, board } = useFacts();
  const { key, assignee, labels = [], entry, read_only } = card;
  const people = useMemo(() => distinct(cards.flatMap((other) => other.assignee ?? [])), [cards]);
  const allLabels = useMemo(() => distinct(cards.flatMap((other) => other.labels ?? [])), [cards]);
  const at = board.columns.findIndex(({ name }) => name === card.column);
  const column = board.columns[at];

  const assign = async (name: string) => {
    const saved = await editCard(project, key, (now) =>
      now.card.assignee === assignee ? { assignee: name } : undefined,
    );
    if (!saved) toast("The assignee changed just now, so it was left as it is.", { error: true });
  };
  const relabel = (change: (labels: string[]) => string[]) =>
    editCard(project, key, (now) => ({ labels: [...new Set(change(now.card.labels ?? []))] }));
  const addLabels = (typed: string) =>
    relabel((now) => [...now, ...typed.split(",").flatMap((label) => label.trim() || [])]);

  return (
    <dl className="grid grid-cols-[72px_minmax(0,1fr)] gap-x-2">
      <Row name="Column">
        <Menu
          trigger={
            <button
              type="button"
              aria-label={`Column: ${card.column}`}
              disabled={read_only}
              className="-ml-1.5 flex h-7 min-w-0 items-center gap-2 rounded-md px-1.5 enabled:hover:bg-hover"
            >
              {column && <ColumnIcon column={column} first={at === 0} />}
              <span className="truncate">{card.column}</span>
            </button>
          }
        >
          {board.columns.map(({ name }) => (
            <MenuItem
              key={name}
              checked={name === card.column}
              onSelect={() => name !== card.column && moveCard({ project, card: key, column: name }, { focus: false })}
            >
              {name}
            </MenuItem>
          ))}
        </Menu>
      </Row>
      <Row name="Assignee">
        {assignee && <Avatar name={assignee} />}
        {assignee && <span className="mx-0.5 truncate">{assignee}</span>}
        {assignee && !read_only && (
          <Button size="sm" variant="ghost" onClick={() => assign("").catch(toastError)}>
            Release
          </Button>
        )}
        {!assignee && !read_only && (
          <Adder label="Assignee" placeholder="Unassigned" suggestions={people} onAdd={assign} />
        )}
      </Row>
      <Row name="Labels">
        {[...new Set(labels)].map((label) => (
          <span
            key={label}
            className="my-1 flex h-5 max-w-full items-center gap-0.5 rounded-full bg-hover px-2 text-sm"
          >
            <span className="truncate">{label}</span>
            {!read_only && (
              <button
                type="button"
                aria-label={`Remove label ${label}`}
                onClick={() => relabel((now) => now.filter((other) => other !== label)).catch(toastError)}
                className="-mr-1.5 rounded-full p-0.5 text-faint hover:bg-active hover:text-fg"
              >
                <X className="size-3" />
              </button>
            )}
          </span>
        ))}
        {!read_only && (
          <Adder
            label="Add label"
            placeholder="Add label"
            suggestions={allLabels.filter((label) => !labels.includes(label))}
            onAdd={addLabels}
          />
        )}
      </Row>
      {card.priority && <Row name="Priority">{card.priority}</Row>}
      <Links card={card} cards={cards} />
      {entry && (
        <Row name="Entry">
          <div className="flex min-h-7 flex-wrap items-center gap-x-2">
            <EntryMark state={entry.state} />
            <span className="text-faint text-sm">
              {entry.by && `${entry.by} · `}
              {entry.at && <Ago time={entry.at} />}
            </span>
          </div>
          <p className="-mt-1.5 w-full text-muted text-sm">
            {entries[entry.state].meaning}
            {entry.state === "proven" &&
              entry.proofs?.map(({ action, run_id }) => (
                <button key={action} type="button" className="ml-1.5 underline" onClick={() => openLog(run_id)}>
                  Log of {action}
                </button>
              ))}
          </p>
        </Row>
      )}
    </dl>
  );
}
