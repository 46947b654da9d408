export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} m ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} m`;
}

export function formatAgo(time: string, now = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (Number.isNaN(minutes)) return time;
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  if (minutes < 14 * 24 * 60) return `${Math.floor(minutes / (24 * 60))} d ago`;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** 1234 as "1,234". Not through Intl, whose first use would hold up the start. */
export const formatCount = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Joins names as in "a, b and c", or with another last word. */
export function listed(names: string[], last = "and"): string {
  return names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} ${last} ${names.at(-1)}`;
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function initials(name: string): string {
  const [first = [], second] = (name.match(/[\p{L}\p{N}]+/gu) ?? [name]).map((word) => [...word]);
  return (first[0] ?? "").toUpperCase() + (second?.[0]?.toUpperCase() ?? first[1] ?? "");
}

/** Names a card in running text. An id that was made from the title would only repeat it. */
export function cardName(id: string, title = ""): string {
  const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const repeats = /^\D{4}/.test(letters(id)) && letters(title).startsWith(letters(id));
  return repeats ? title : `${id} ${title}`.trim();
}

/** A path as seen from dir, if it lies inside. */
export function relativeTo(dir: string, path: string): string {
  const inside = path.startsWith(`${dir}/`) || path.startsWith(`${dir}\\`);
  return dir && inside ? path.slice(dir.length + 1) : path;
}
