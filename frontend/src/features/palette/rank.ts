const fold = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Scores texts against what was typed. Every word must be there; 0 is no match, and a start beats a middle. */
export function scorer(query: string): (text: string) => number {
  const phrase = fold(query).trim();
  const words = phrase.split(/\s+/);
  return (given) => {
    const text = fold(given);
    if (!words.every((word) => text.includes(word))) return 0;
    if (text === phrase) return 5;
    if (text.startsWith(phrase)) return 4;
    const parts = text.split(/[^\p{L}\p{N}]+/u);
    return words.every((word) => parts.some((part) => part.startsWith(word))) ? 3 : 2;
  };
}

/** The items that match, best first and otherwise in their order. */
export function best<T extends { score: number }>(items: T[], limit = items.length): T[] {
  return items
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}
