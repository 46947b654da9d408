import { useMutation } from "@tanstack/react-query";
import { call, copyText, type Run, saveText } from "@/api";
import { plural } from "@/lib/format";
import { toast } from "@/ui";
import type { LogState } from "./LogWindow";
import { type ReadPage, readText, type Stretch, textOf } from "./text";

function countLines(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1 || text.length) count++;
  return count;
}

/** Copies and downloads a run's output. What the screen has not loaded is read from the stored log. */
export function useLogExport({ run_id, action }: Run, { lines, later }: LogState) {
  const read: ReadPage = (offset) => call("runs.log", { run_id, offset });

  /** The text, if all of it is loaded. Some browsers let a page copy only before it has waited for anything. */
  const loadedText = (stretch?: Stretch) => {
    const from = lines.findIndex(({ offset }) => offset === (stretch?.start.line.offset ?? 0));
    const reachesEnd = stretch ? lines.some(({ offset }) => offset === stretch.end.line.offset) : !later;
    return from >= 0 && reachesEnd ? textOf(lines.slice(from), stretch) : undefined;
  };

  const copy = useMutation({
    async mutationFn(stretch: Stretch | undefined) {
      const text = loadedText(stretch) ?? (await readText(read, stretch));
      await copyText(text);
      toast(`Copied ${plural(countLines(text), "line")}.`);
    },
  });
  const download = useMutation({
    async mutationFn() {
      const name = `${action || "run"}-${run_id}.log`.replace(/[^\p{L}\p{N}._-]+/gu, "-");
      const path = await saveText(name, await readText(read));
      if (path) toast(`Saved the output as ${path}`);
    },
  });
  const onCopy = (clipboard: DataTransfer, stretch?: Stretch) => {
    const text = loadedText(stretch);
    if (text === undefined) copy.mutate(stretch);
    else clipboard.setData("text/plain", text);
  };
  return { copy, download, onCopy };
}
