import type { WorkFile } from "@/api";

/** One row of the tree: a file, or else a folder, whose path ends in a slash. */
export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  file?: WorkFile;
}

/** Sorts files as a tree lists them, with a folder's folders before its files. */
export function inTreeOrder(files: WorkFile[]): WorkFile[] {
  const keyOf = ({ path }: WorkFile) =>
    path
      .split("/")
      .map((part, at, parts) => `${at < parts.length - 1 ? "0" : "1"}${part.toLowerCase()}\0${part}`)
      .join("\0");
  return files
    .map((file) => ({ file, key: keyOf(file) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ file }) => file);
}

/** The rows for files in tree order. A folder that holds only one other folder shares its row. */
export function treeRows(files: WorkFile[], closed: ReadonlySet<string>, prefix = "", depth = 0): TreeRow[] {
  const groups = new Map<string, WorkFile[]>();
  for (const file of files) {
    const name = firstPart(file.path.slice(prefix.length));
    groups.set(name, groups.get(name) ?? []);
    groups.get(name)?.push(file);
  }
  return [...groups].flatMap(([name, inside]): TreeRow[] => {
    if (!name.endsWith("/")) return [{ path: prefix + name, name, depth, file: inside[0] }];
    const path = sharedFolder(inside, prefix + name);
    const folder = { path, name: path.slice(prefix.length, -1), depth };
    return closed.has(path) ? [folder] : [folder, ...treeRows(inside, closed, path, depth + 1)];
  });
}

/** "a/b/c" gives "a/", and "c" gives "c". */
const firstPart = (path: string) => path.slice(0, path.indexOf("/") + 1 || undefined);

function sharedFolder(files: WorkFile[], folder: string): string {
  const deeper = folder + firstPart(files[0]?.path.slice(folder.length) ?? "");
  const shared = deeper.endsWith("/") && files.every(({ path }) => path.startsWith(deeper));
  return shared ? sharedFolder(files, deeper) : folder;
}
