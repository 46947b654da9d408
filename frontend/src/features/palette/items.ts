import {
  ArrowRight,
  ChevronRight,
  Columns3,
  Copy,
  Folder,
  Hand,
  Keyboard,
  type LucideIcon,
  PanelRight,
  Pencil,
  Play,
  Plus,
  Search,
  StickyNote,
  Trash2,
  X,
} from "lucide-react";
import { useMemo } from "react";
import { type Card, useOp } from "@/api";
import { usePressAction, workingShortcut } from "@/features/actions";
import { chipsOf, cursor, openCard } from "@/features/board";
import { useHotkeyList } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { useRoute } from "@/lib/route";
import { useScreens } from "@/lib/screen";
import { useStore } from "@/lib/store";
import { useDebounced } from "@/lib/time";
import { best, scorer } from "./rank";

export interface Item {
  id: string;
  group: string;
  label: string;
  detail?: string;
  keys?: string;
  icon: LucideIcon;
  score: number;
  run: () => unknown;
}

const MAX_CARDS = 12;
const order = ["Board", "Actions", "Card", "Move to", "Cards", "Go to", "Projects"];
/** Groups and labels of keys that make no sense as commands, or that the palette lists in its own way. */
const unlisted = ["Getting around", "Moving a card", "Actions", "Run an action", "Move to a column"];
/** By a command's label, or else its group. */
const icons: Record<string, LucideIcon> = {
  Projects: Folder,
  "Move to": ArrowRight,
  "New card": Plus,
  "Search cards": Search,
  "Show only what needs me": Hand,
  "Clear filters": X,
  "Edit columns": Columns3,
  "Open card": PanelRight,
  "Close card": X,
  "Edit description": Pencil,
  "Copy card id": Copy,
  "Delete card": Trash2,
  "Keyboard shortcuts": Keyboard,
};

function useCardItems(project: string, cards: Card[] | undefined, query: string): Item[] {
  const settled = useDebounced(query, 100);
  const found = useOp("board.search", project && settled ? { project, query: settled } : null, { fresh: true }).data;
  return useMemo(() => {
    if (!query || !cards) return [];
    const score = scorer(query);
    const inText = new Set(settled === query ? found : []);
    const scored = cards.map((card) => ({
      card,
      score: Math.max(score(card.title), score(card.id), inText.has(card.key) ? 1 : 0),
    }));
    return best(scored, MAX_CARDS).map(({ card, score }) => ({
      id: `card ${card.key}`,
      group: "Cards",
      label: card.title,
      detail: `${card.column} · ${card.id}`,
      icon: StickyNote,
      score,
      run: () => openCard(card.key, "panel"),
    }));
  }, [cards, query, settled, found]);
}

/** What the palette offers for a query, in groups with the best match first, and the card that commands act on. */
export function useItems(query: string, only?: string) {
  const project = useProject();
  const press = usePressAction();
  const board = useOp("board.get", project ? { project } : null).data;
  const entries = useOp("actions.list", project ? { project } : null).data?.actions ?? [];
  const key = useStore(cursor);
  const card = useRoute().screen === "board" ? board?.cards.find((other) => other.key === key) : undefined;
  const score = scorer(query);

  const names = entries.map(({ action }) => action.name);
  const chips = board && card ? chipsOf(board, card, names) : [];
  const actions = entries
    .filter(({ uses_card }) => card || !uses_card)
    .sort((a, b) => Number(chips.includes(b.action.name)) - Number(chips.includes(a.action.name)))
    .map((entry) => ({ ...entry.action, shortcut: workingShortcut(entry, entries) }))
    .map(({ name, description, command, shortcut }) => ({
      id: `action ${name}`,
      group: "Actions",
      label: `Run ${name}`,
      detail: description || command,
      keys: shortcut,
      icon: Play,
      score: Math.max(score(name), score(`Run ${name}`)),
      // A chip shows its own run; any other needs the log.
      run: () => press(name, { card: card?.key, showLog: !chips.includes(name) }),
    }));
  const screens = useScreens();
  const commands = useHotkeyList()
    .filter(
      ({ group = "", label = "" }) =>
        !unlisted.includes(group) && !unlisted.includes(label) && (card || group !== "Card"),
    )
    .map(({ label = "", group = "App", keys, run }, at) => ({
      id: `command ${label} ${group === "Projects" ? at : group}`,
      group,
      label,
      keys: keys[0],
      icon:
        screens.find(({ title }) => group === "Go to" && label.endsWith(` ${title}`))?.icon ??
        icons[label] ??
        icons[group] ??
        ChevronRight,
      score: Math.max(score(label), score(label.replace(/^(Go|Move|Switch) to /, ""))),
      run: () => run(),
    }));
  const cards = useCardItems(project, board?.cards, only ? "" : query);

  const place = ({ group }: Item) => (order.includes(group) ? order.indexOf(group) : order.length);
  const all: Item[] = [...actions, ...commands, ...cards].filter(({ group }) => !only || group === only);
  const groups = new Map<string, Item[]>();
  for (const item of best(all.sort((a, b) => place(a) - place(b)))) {
    groups.set(item.group, [...(groups.get(item.group) ?? []), item]);
  }
  return { groups: [...groups], card };
}
