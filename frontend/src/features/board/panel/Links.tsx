// The rows of a card's properties that name other cards.
import clsx from "clsx";
import { CircleCheck, CircleDashed, CircleSlash, type LucideIcon, X } from "lucide-react";
import { useMemo } from "react";
import type { Card } from "@/api";
import { IconButton, toastError } from "@/ui";
import { useFacts } from "../context";
import { openCard } from "../cursor";
import { isBroken, keyFor, obstacles } from "../dependencies";
import { editCard } from "../writes";
import { Adder, Row } from "./rows";

interface LinkProps {
  name: string;
  /** It is left out for a card that is not on the board. */
  other?: Card;
  title?: string;
  icon: LucideIcon;
  /** Says how the other card stands, in place of its column. */
  note?: string;
  tone?: "text-ok" | "text-danger";
  onRemove?: () => Promise<unknown>;
}

function Link({ name, other, title = other?.title ?? name, icon: Icon, note, tone, onRemove }: LinkProps) {
  return (
    <div className="flex h-7 w-full items-center gap-1">
      <button
        type="button"
        disabled={!other}
        title={name}
        onClick={() => openCard(name, "panel")}
        className="-ml-1.5 flex h-7 min-w-0 items-center gap-2 rounded-md px-1.5 enabled:hover:bg-hover"
      >
        <Icon className={tone ?? "text-faint"} />
        <span className="truncate">{title}</span>
        <span className={clsx("shrink-0 text-sm", tone === "text-danger" ? tone : "text-faint")}>
          {note ?? other?.column}
        </span>
      </button>
      {onRemove && (
        <IconButton size="sm" icon={X} label={`Unlink ${title}`} onClick={() => onRemove().catch(toastError)} />
      )}
    </div>
  );
}

export function Links({ card, cards }: { card: Card; cards: Card[] }) {
  const { project, board } = useFacts();
  const { key, parent, dependencies = [], depends_on = [], read_only } = card;
  const byKey = useMemo(() => new Map(cards.map((other) => [other.key, other])), [cards]);
  const isDone = (other?: Card) => board.columns.some(({ name, done }) => done && name === other?.column);
  const look = (done: boolean) => (done ? ({ icon: CircleCheck, tone: "text-ok" } as const) : { icon: CircleDashed });
  const open = cards.filter((other) => other.key !== key && !isDone(other));
  const suggest = (others: Card[]) => ({
    suggestions: others.map((other) => other.key),
    describe: (name: string) => byKey.get(name)?.title,
  });
  const depend = (change: (keys: string[]) => string[]) =>
    editCard(project, key, (now) => ({ depends_on: change(now.card.depends_on ?? []) }));
  const setParent = (name: string) => editCard(project, key, () => ({ parent: name }));
  const listed = (name: string, others: Card[]) =>
    others.length > 0 && (
      <Row name={name}>
        {others.map((other) => (
          <Link key={other.key} name={other.key} other={other} {...look(isDone(other))} />
        ))}
      </Row>
    );

  return (
    <>
      {(dependencies.length > 0 || !read_only) && (
        <Row name={card.blocked ? "Blocked by" : "Depends on"}>
          {dependencies.map((dependency) => {
            const { card: name, title, state } = dependency;
            const other = byKey.get(name);
            return (
              <Link
                key={name}
                {...{ name, other, title }}
                {...(isBroken(dependency) ? { icon: CircleSlash, tone: "text-danger" } : look(state === "met"))}
                note={obstacles[state] ?? (other ? undefined : "finished")}
                onRemove={read_only ? undefined : () => depend((now) => now.filter((each) => each !== name))}
              />
            );
          })}
          {!read_only && (
            <div className="flex w-full">
              <Adder
                label="Add dependency"
                placeholder="Add a card that must land first"
                {...suggest(open.filter((other) => !depends_on.includes(other.key)))}
                onAdd={(typed) => depend((now) => [...now, keyFor(typed, cards)])}
              />
            </div>
          )}
        </Row>
      )}
      {listed(
        "Needed by",
        cards.filter((other) => other.depends_on?.includes(key)),
      )}
      {(parent || !read_only) && (
        <Row name="Part of">
          {parent ? (
            <Link
              name={parent}
              other={byKey.get(parent)}
              {...look(isDone(byKey.get(parent)))}
              note={byKey.has(parent) ? undefined : "not on the board"}
              onRemove={read_only ? undefined : () => setParent("")}
            />
          ) : (
            <Adder
              label="Parent card"
              placeholder="No parent"
              {...suggest(open)}
              onAdd={(typed) => setParent(keyFor(typed, cards))}
            />
          )}
        </Row>
      )}
      {listed(
        "Parts",
        cards.filter((other) => other.parent === key),
      )}
    </>
  );
}
