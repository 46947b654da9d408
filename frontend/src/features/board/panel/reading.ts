const blank = (line: string) => " ".repeat(line.length);

/**
 * A card's body as it is read: without Backlog.md's opening heading and marker comments and, where the panel shows
 * them by themselves, the questions. They are blanked, not cut, so that every offset still fits the body.
 */
export function forReading(body: string, hideQuestions: boolean): string {
  const lines = body.split("\n");
  const firstLine = lines.findIndex((line) => line.trim());
  let fence = "";
  let inQuestions = false;
  const shown = lines.map((line, at) => {
    const mark = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (fence) {
      if (mark?.startsWith(fence)) fence = "";
    } else if (mark) {
      fence = mark;
    } else if (/^<!-- [A-Z_:]+:(BEGIN|END) -->\s*$/.test(line)) {
      inQuestions = false;
      return blank(line);
    } else if (at === firstLine && /^## +Description\s*$/.test(line)) {
      return blank(line);
    } else if (/^##? /.test(line)) {
      const heads = hideQuestions && /^## +Questions\s*$/i.test(line);
      inQuestions = heads && /^### Q\d/i.test(lines.slice(at + 1).find((next) => next.trim()) ?? "");
    }
    return inQuestions ? blank(line) : line;
  });
  return shown.join("\n");
}

/** Carries the one box that differs between shown and ticked over to the body. */
export function carryTick(body: string, shown: string, ticked: string): string {
  let at = 0;
  while (at < shown.length && shown[at] === ticked[at]) at++;
  return body.slice(0, at) + ticked.charAt(at) + body.slice(at + 1);
}
