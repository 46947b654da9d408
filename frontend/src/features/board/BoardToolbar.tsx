import { Columns3, Hand, type LucideIcon, Plus, Tag, Trash2, User, X } from "lucide-react";
import { type KeyboardEvent, useMemo, useRef } from "react";
import type { Card } from "@/api";
import { ActionToolbar } from "@/features/actions";
import { QueueButton } from "@/features/queue";
import { useHotkey } from "@/lib/hotkeys";
import { useStore } from "@/lib/store";
import { Button, IconButton, Kbd, SearchInput, Slot, Toolbar } from "@/ui";
import { cursor } from "./cursor";
import { assigneesOf, type Filter, isFiltering, noFilter } from "./lanes";
import { Picker, toggled } from "./Picker";

interface Props {
  cards: Card[];
  filter: Filter;
  onFilter: (filter: Filter) => void;
  /** Hands the focus from the search to the cards. */
  onLeaveSearch: () => void;
  onCreate: () => void;
  onColumns: () => void;
  onDeleted: () => void;
}

export const distinct = (names: string[]) => [...new Set(names)].sort((a, b) => a.localeCompare(b));

interface FacetProps {
  name: string;
  icon: LucideIcon;
  options: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

function Facet({ name, icon, options, chosen, onChange }: FacetProps) {
  const active = chosen.length > 0;
  return (
    <Picker
      {...{ options, chosen }}
      blank="Unassigned"
      empty={`No card has a ${name.toLowerCase()} yet`}
      onToggle={(option) => onChange(toggled(chosen, option))}
      trigger={
        <Button
          size="sm"
          variant="ghost"
          icon={icon}
          aria-label={`Filter by ${name.toLowerCase()}`}
          className={active ? "bg-accent-soft text-accent-fg!" : undefined}
        >
          <span className={active ? "max-w-36 truncate @max-2xl:max-w-14" : "@max-2xl:hidden"}>
            {active ? chosen.map((option) => option || "Unassigned").join(", ") : name}
          </span>
        </Button>
      }
    />
  );
}

export function BoardToolbar({ cards, filter, onFilter, onLeaveSearch, onCreate, onColumns, onDeleted }: Props) {
  const search = useRef<HTMLInputElement>(null);
  const labels = useMemo(() => distinct(cards.flatMap((card) => card.labels ?? [])), [cards]);
  const assignees = useMemo(() => distinct(cards.flatMap(assigneesOf)), [cards]);
  const card = useStore(cursor);
  const filtering = isFiltering(filter);
  const change = (fields: Partial<Filter>) => onFilter({ ...filter, ...fields });
  const toggleNeedsMe = () => change({ needsMe: !filter.needsMe });
  const clear = () => onFilter(noFilter);
  const startSearch = () => {
    search.current?.focus();
    search.current?.select();
  };
  const onSearchKey = (event: KeyboardEvent<HTMLInputElement>) => {
    if (event.nativeEvent.isComposing || !["Escape", "Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") change({ query: "" });
    event.currentTarget.blur();
    onLeaveSearch();
  };

  const group = "Board";
  useHotkey("c", onCreate, { label: "New card", group });
  useHotkey("/", startSearch, { label: "Search cards", group });
  useHotkey("n", toggleNeedsMe, { label: "Show only what needs me", group });
  useHotkey("x", clear, { label: "Clear filters", group });
  useHotkey([], onColumns, { label: "Edit columns", group });
  useHotkey([], onDeleted, { label: "Show deleted cards", group });

  return (
    <Toolbar className="@container relative gap-1! overflow-hidden px-2!">
      <Slot name="search">
        <div className="relative flex w-60 min-w-0 items-center">
          <SearchInput
            ref={search}
            label="Search cards"
            className="flex-1"
            value={filter.query}
            onChange={(event) => change({ query: event.target.value })}
            onKeyDown={onSearchKey}
          />
          {!filter.query && (
            <span className="pointer-events-none absolute right-1.5 flex text-faint max-lg:hidden">
              <Kbd keys="/" hint />
            </span>
          )}
        </div>
      </Slot>
      <Button size="sm" variant="ghost" icon={Hand} aria-pressed={filter.needsMe} onClick={toggleNeedsMe}>
        <span className="@max-lg:sr-only">Needs me</span>
      </Button>
      <Facet
        name="Label"
        icon={Tag}
        options={labels}
        chosen={filter.labels}
        onChange={(labels) => change({ labels })}
      />
      <Facet
        name="Assignee"
        icon={User}
        options={assignees}
        chosen={filter.assignees}
        onChange={(assignees) => change({ assignees })}
      />
      {filtering && <IconButton size="sm" icon={X} label="Clear filters" keys="x" onClick={clear} />}
      <QueueButton />
      <div className="flex min-w-0 flex-1 justify-end">
        <ActionToolbar card={card} />
      </div>
      <IconButton size="sm" icon={Trash2} label="Show deleted cards" onClick={onDeleted} />
      <IconButton size="sm" icon={Columns3} label="Edit columns" onClick={onColumns} />
      <Button size="sm" icon={Plus} keys="c" onClick={onCreate}>
        <span className="@max-2xl:sr-only">New card</span>
      </Button>
    </Toolbar>
  );
}
