import { diffArrays } from "diff";

const linesOf = (text: string) => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

/** Which lines of base a side removed, and what it put before each line of base (or after the last). */
function editsOf(base: string[], side: string[]) {
  const removed = new Set<number>();
  const added = new Map<number, string[]>();
  let at = 0;
  for (const change of diffArrays(base, side)) {
    if (change.added) {
      // A replacement is anchored where the lines that it replaces began.
      let start = at;
      while (removed.has(start - 1)) start--;
      added.set(start, [...(added.get(start) ?? []), ...change.value]);
      continue;
    }
    if (change.removed) for (let line = 0; line < change.count; line++) removed.add(at + line);
    at += change.count;
  }
  return { removed, added };
}

/** Applies both sides' changes to base. Where both rewrote a line, both versions stay, theirs first. */
export function mergeBoth(base: string, theirs: string, mine: string): string {
  const lines = linesOf(base);
  const their = editsOf(lines, linesOf(theirs));
  const my = editsOf(lines, linesOf(mine));
  const merged = [...lines, undefined].flatMap((line, at) => {
    const first = their.added.get(at) ?? [];
    const second = my.added.get(at) ?? [];
    const kept = line === undefined || their.removed.has(at) || my.removed.has(at) ? [] : [line];
    return [...first, ...(first.join("\n") === second.join("\n") && first.length > 0 ? [] : second), ...kept];
  });
  return merged.map((line) => `${line}\n`).join("");
}
