import type { Comment } from "@/api";

type Placed = Pick<Comment, "path" | "line" | "end_line" | "old">;

export function linesInWords({ path, line = 0, end_line = line, old }: Placed): string {
  if (!line) return path ? "the whole file" : "the whole change";
  return `${old ? "old " : ""}${end_line > line ? `lines ${line}–${end_line}` : `line ${line}`}`;
}

export const draftsOf = (comments: Comment[]) => comments.filter(({ state }) => state === "draft");

/** The comments that are still to be sent or dealt with. */
export const unsettled = (comments: Comment[]) => comments.filter(({ state }) => state !== "addressed");
