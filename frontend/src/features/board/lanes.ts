// What the board shows, worked out from its cards, the filter and the moves on their way.
import type { Card, Column } from "@/api";

export interface Filter {
  query: string;
  labels: string[];
  /** "" stands for nobody. */
  assignees: string[];
  needsMe: boolean;
}

export const noFilter: Filter = { query: "", labels: [], assignees: [], needsMe: false };

export const isFiltering = ({ query, labels, assignees, needsMe }: Filter) =>
  needsMe || query.trim() !== "" || labels.length + assignees.length > 0;

/** Backlog.md keeps several assignees, which arrive as one list. */
export const assigneesOf = (card: Card) => (card.assignee ?? "").split(", ");

/** found are the keys that the search answered, and asking those of the cards with a parked request or with work that waits for the owner. */
export function matcher(filter: Filter, found: Set<string> | undefined, asking: Set<string | undefined>) {
  return (card: Card) =>
    (!found || found.has(card.key)) &&
    (!filter.needsMe || !!card.needs_human || asking.has(card.key)) &&
    (filter.labels.length === 0 || filter.labels.some((label) => card.labels?.includes(label))) &&
    (filter.assignees.length === 0 || assigneesOf(card).some((name) => filter.assignees.includes(name)));
}

/** A card's new place: in a column, before another card or last. */
export interface Placement {
  card: string;
  column: string;
  before?: string;
}

export function place(cards: Card[], { card: key, column, before }: Placement): Card[] {
  const card = cards.find((other) => other.key === key);
  if (!card || before === key) return cards;
  const rest = cards.filter((other) => other !== card);
  const at = rest.findIndex((other) => other.key === before && other.column === column);
  const entry = card.column === column ? card.entry : undefined;
  rest.splice(at < 0 ? rest.length : at, 0, { ...card, column, entry, modified: new Date().toISOString() });
  return rest;
}

/** A column with the cards that show in it. */
export interface Lane {
  column: Column;
  cards: Card[];
  /** Its cards, shown or not. */
  total: number;
  /** Finished cards that are old enough to fold away. */
  old: number;
}

const FOLD_AFTER_MS = 7 * 24 * 60 * 60 * 1000;

interface View {
  /** With a filter, nothing is folded: a search must find old cards too. */
  matches?: (card: Card) => boolean;
  unfolded?: boolean;
  /** The key of a card that is never folded. */
  open?: string;
}

export function arrange(columns: Column[], cards: Card[], { matches, unfolded, open }: View = {}): Lane[] {
  const lanes = new Map<string, Lane>(columns.map((column) => [column.name, { column, cards: [], total: 0, old: 0 }]));
  // Times come in UTC, so they compare as text.
  const cutoff = new Date(Date.now() - FOLD_AFTER_MS).toISOString();
  for (const card of cards) {
    const lane = lanes.get(card.column);
    if (!lane) continue;
    lane.total++;
    const foldable = !matches && lane.column.done && !card.needs_human && card.key !== open;
    const old = foldable && card.modified < cutoff;
    if (old) lane.old++;
    if (matches ? matches(card) : !old || unfolded) lane.cards.push(card);
  }
  return [...lanes.values()];
}

export interface Spot {
  lane: number;
  row: number;
}

export function locate(lanes: Lane[], key: string | undefined): Spot | undefined {
  for (const [lane, { cards }] of lanes.entries()) {
    const row = cards.findIndex((card) => card.key === key);
    if (row >= 0) return { lane, row };
  }
}

/** The card at a spot, or the closest one to it. */
export function nearest(lanes: Lane[], { lane, row }: Spot = { lane: 0, row: 0 }): Card | undefined {
  const filled = [...lanes.entries()].filter(([, { cards }]) => cards.length > 0);
  const cards = filled.sort(([a], [b]) => Math.abs(a - lane) - Math.abs(b - lane))[0]?.[1].cards;
  return cards?.[Math.min(row, cards.length - 1)];
}

export type Direction = "up" | "down" | "left" | "right" | "top" | "bottom";

/** The card that the cursor reaches in a direction. Empty columns are passed over. */
export function neighbour(lanes: Lane[], { lane, row }: Spot, direction: Direction): Card | undefined {
  if (direction === "left" || direction === "right") {
    const beyond = direction === "left" ? lanes.slice(0, lane).reverse() : lanes.slice(lane + 1);
    const cards = beyond.find((other) => other.cards.length > 0)?.cards;
    return cards?.[Math.min(row, cards.length - 1)];
  }
  const cards = lanes[lane]?.cards ?? [];
  return cards[{ up: row - 1, down: row + 1, top: 0, bottom: cards.length - 1 }[direction]];
}

/** Where the card at a spot goes when it is pushed in a direction; undefined at the board's edge. */
export function pushed(lanes: Lane[], spot: Spot, direction: Direction): Placement | undefined {
  const { lane, row } = spot;
  const card = lanes[lane]?.cards[row];
  const sideways = direction === "left" || direction === "right";
  const target = lanes[sideways ? lane + (direction === "left" ? -1 : 1) : lane];
  if (!card || !target) return undefined;
  if (!sideways && (neighbour(lanes, spot, direction) ?? card) === card) return undefined;
  const at = { left: row, right: row, up: row - 1, down: row + 2, top: 0, bottom: target.cards.length }[direction];
  return { card: card.key, column: target.column.name, before: target.cards[at]?.key };
}

/** Whether a new card may start in a column. */
export const takesNewCards = ({ column, total }: Lane) =>
  !column.requires?.length && !column.unlisted && !(column.limit && total >= column.limit);
