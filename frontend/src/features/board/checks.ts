import type { Board, Card, Check, Checks } from "@/api";
import { plural } from "@/lib/format";

/** The actions that a card shows as chips. They include what its column, and the next one, require. */
export function chipsOf(board: Pick<Board, "actions" | "columns">, card: Card, known: string[]): string[] {
  const linked = [...board.actions, ...(card.actions ?? [])];
  const at = board.columns.findIndex(({ name }) => name === card.column);
  const required = board.columns.slice(at, at + 2).flatMap(({ requires }) => requires ?? []);
  const usual = linked.length === 0 && known.includes("test") ? ["test"] : [];
  return [...new Set([...linked, ...usual, ...required])];
}

/** Names come from files, and one may well be "constructor". */
const own = <T>(record: Record<string, T> | undefined, name: string) =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;

export function checkOf(checks: Checks | undefined, card: Card, action: string): Check {
  return own(own(checks?.cards, card.key), action) ?? own(checks?.shared, action) ?? { action, state: "never" };
}

/** Why a check is out of date, naming the files that changed; "" if it is not. */
export function staleness({ reason = "", changed = [], changed_count = changed.length }: Check): string {
  const named = changed.slice(0, 5);
  if (named.length === 0) return reason;
  const more = changed_count - named.length;
  return `Changed since: ${named.join(", ")}${more > 0 ? ` and ${plural(more, "more file")}` : ""}`;
}
