const blank = (line: string) => " ".repeat(line.length);

/**
 * A card's description as it is read: without Backlog.md's opening heading and marker comments. They are blanked, not
 * cut, so that every offset still fits the description.
 */
export function forReading(body: string): string {
  const lines = body.split("\n");
  const firstLine = lines.findIndex((line) => line.trim());
  let fence = "";
  const shown = lines.map((line, at) => {
    const mark = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (fence) {
      if (mark?.startsWith(fence)) fence = "";
    } else if (mark) {
      fence = mark;
    } else if (/^<!-- [A-Z_:]+:(BEGIN|END) -->\s*$/.test(line)) {
      return blank(line);
    } else if (at === firstLine && /^## +Description\s*$/.test(line)) {
      return blank(line);
    }
    return line;
  });
  return shown.join("\n");
}

/** Carries the one box that differs between shown and ticked over to the body. */
export function carryTick(body: string, shown: string, ticked: string): string {
  let at = 0;
  while (at < shown.length && shown[at] === ticked[at]) at++;
  return body.slice(0, at) + ticked.charAt(at) + body.slice(at + 1);
}
