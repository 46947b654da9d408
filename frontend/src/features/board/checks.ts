import type { Board, Card, Check, Checks, Run } from "@/api";
import { formatDuration, plural } from "@/lib/format";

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

/**
 * Whether a pass on a card comes from code that the card has not changed. The backend knows that of a card with a
 * worktree. One without has no change while nobody has taken it up: it is in the first column, with no assignee.
 */
export function isBorrowed(check: Check, card: Card, checks: Checks | undefined, board: Pick<Board, "columns">) {
  if (standingOf(check) !== "passed") return false;
  if (own(own(checks?.cards, card.key), check.action)) return !!check.borrowed;
  return card.column === board.columns[0]?.name && !card.assignee;
}

/** Why a check is out of date, naming the files that changed; "" if it is not. */
export function staleness({ reason = "", changed = [], changed_count = changed.length }: Check): string {
  const named = changed.slice(0, 5);
  if (named.length === 0) return reason;
  const more = changed_count - named.length;
  const files = `${named.join(", ")}${more > 0 ? ` and ${plural(more, "more file")}` : ""}`;
  return reason ? `${reason} Files: ${files}` : `Changed since: ${files}`;
}

/** How a check is drawn. A pass that has a reason lets no card through, so it must not look like one that does. */
export const standingOf = ({ state, reason }: Check) => (state === "passed" && reason ? "uncounted" : state);

/** A check's state in a sentence. */
export function inWords(check: Check): string {
  const took = formatDuration(check.duration_ms ?? 0);
  const why = staleness(check);
  return {
    passed: `Passed in ${took} on the code as it is now`,
    uncounted: `Passed in ${took}, but that is no proof. ${why}`,
    failed: why ? `Failed after ${took}. ${why}` : `Failed after ${took}`,
    running: why ? `Running, but already stale. ${why}` : "Running",
    stale: why || "The code changed since it ran",
    never: why || "Never run",
  }[standingOf(check)];
}

/**
 * The newest of a card's runs, given newest first, that failed and has not been mended. A failure is
 * mended once the card runs the same line well, or the action's check passes or rests on a later run.
 */
export function unmendedFailure(runs: Run[], checkFor: (action: string) => Check): Run | undefined {
  return runs.find((run, at) => {
    if (run.status !== "timed_out" && !run.exit_code) return false;
    if (runs.slice(0, at).some((later) => later.command === run.command && later.exit_code === 0)) return false;
    if (!run.action) return true;
    const check = checkFor(run.action);
    const ranSince = check.run_id !== run.run_id && Date.parse(check.at ?? "") > Date.parse(run.created_at);
    return check.state !== "passed" && !(check.state === "stale" && ranSince);
  });
}
