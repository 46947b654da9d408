import type { BaseRun, Finding, Findings } from "@/api";
import { plural } from "@/lib/format";

/** What deserves a look, each in a few words. */
export function concernsOf({ empty, counts, items, unread = [] }: Findings): string[] {
  const checks = new Set(items.filter(({ kind }) => kind === "check").map(({ name }) => name));
  const edited = [...checks].filter((name) => name).map((name) => `“${name}”`);
  const skips = items.filter(({ kind }) => kind === "skipped");
  const skipVerb = skips.every(({ conditional }) => conditional) ? "May skip" : "Skips";
  return [
    empty && "No file has changed",
    counts.deleted && `Deletes ${plural(counts.deleted, "test")}`,
    counts.skipped && `${skipVerb} ${plural(counts.skipped, "test")}`,
    counts.only && "Marks tests to run alone",
    edited.length > 0 && `Edits what ${edited.join(", ")} ${edited.length > 1 ? "run" : "runs"}`,
    checks.has(undefined) && "Changes the required checks",
    unread.length > 0 && `${plural(unread.length, "test file")} too large to read`,
  ].filter((words) => typeof words === "string");
}

/** The line for a change with no concerns. It says what was looked for, since patterns can miss something. */
export function allClear({ new_tests }: Findings): string {
  const added = new_tests > 0 ? `${plural(new_tests, "new test")}. ` : "";
  return `${added}Found no deleted or skipped test, and no edit to a check.`;
}

/** One finding as a label and the rest of its sentence. */
export function inWords({ kind, name, detail, conditional }: Finding): [string, string] {
  const subject = name ?? "the whole file";
  switch (kind) {
    case "deleted":
      return ["Deleted", subject];
    case "skipped":
      return [conditional ? "May skip" : "Skipped", `${subject}, by ${detail}`];
    case "only":
      return ["Runs alone", `${subject}, by ${detail}, which skips the others`];
    case "check":
      return ["Check", name ? `${name}: ${detail}` : `${detail}`];
  }
}

export const isUnderWay = ({ state }: BaseRun) => ["preparing", "testing", "confirming"].includes(state);

/** How a run on the base stands, in a few words. */
export function verdictOf(run: BaseRun): string {
  if (run.stale && !isUnderWay(run)) return "Base run is stale";
  return {
    preparing: "Preparing the base",
    testing: "Running on the base",
    confirming: "Checking the bare base",
    fails: "Fails on the base",
    passes: "Passes on the base too",
    broken: "The base fails anyway",
    unfinished: "No result on the base",
  }[run.state];
}

/** All that a run on the base has shown, and no more. */
export function claimOf(run: BaseRun, newTests: number): string {
  const check = `“${run.check}”`;
  const files = run.file_count === 1 ? "the card's test file" : `the card's ${plural(run.file_count, "test file")}`;
  const base = `the base (${run.base.slice(0, 8)})`;
  const claim = {
    preparing: `Putting ${files} on ${base}, in a worktree apart from yours and the card's.`,
    testing: `Running ${check} on ${base} with ${files}.`,
    confirming: `${check} failed on ${base} with ${files}. It now runs without, to see whether that was the cause.`,
    fails: `${check} fails on ${base} with ${files}, and passes without. ${run.stale ? "" : namedFailures(run, newTests)}`,
    passes: `${check} passes on ${base} with ${files}. Either the tests do not need this change, or ${check} does not run them.`,
    broken: `${check} fails on ${base} even without ${files}, so this shows nothing about the tests.`,
    unfinished: run.reason ?? "",
  }[run.state].trim();
  return run.stale ? `The card or its check has changed since this run began. ${claim}` : claim;
}

function namedFailures({ failed_count }: BaseRun, newTests: number): string {
  if (newTests === 0) return "";
  if (failed_count === 0) return "Its output names no new test as failed, so look at the log: they may not have built.";
  if (failed_count < newTests) return `Its output names ${failed_count} of the ${newTests} new tests as failed.`;
  return `Its output names ${newTests === 1 ? "the new test" : `all ${newTests} new tests`} as failed.`;
}
