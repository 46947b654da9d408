import Anser from "anser";
import type { CSSProperties } from "react";
import { type Line, printable } from "./lines";

export interface Place {
  file: string;
  line: number;
}

/** A stretch of a line with one look and one meaning. */
export interface Span {
  start: number;
  text: string;
  style: CSSProperties;
  found: boolean;
  link?: Place | string;
}

const names = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

function paletteColour(index: number): string {
  if (index >= 232)
    return Array(3)
      .fill(8 + (index - 232) * 10)
      .join();
  const level = (step: number) => (step % 6 ? 55 + 40 * (step % 6) : 0);
  return [36, 6, 1].map((size) => level(Math.floor((index - 16) / size))).join();
}

/** Named colours come from the theme. Others are pulled towards the text colour, so that both themes can show them. */
function colour(name: string | null, rgb: string): string | undefined {
  if (!name) return undefined;
  if (name === "ansi-bright-black") return "var(--faint)";
  const last = name.split("-").at(-1) ?? "";
  if (names.includes(last)) return `var(--ansi-${names.indexOf(last)})`;
  return `color-mix(in srgb, rgb(${last === "truecolor" ? rgb : paletteColour(Number(last))}) 50%, var(--fg))`;
}

function look({ fg, bg, fg_truecolor, bg_truecolor, decorations }: Anser.AnserJsonEntry): CSSProperties {
  const fill = colour(bg, bg_truecolor);
  return {
    color: fill ? undefined : (colour(fg, fg_truecolor) ?? (decorations.includes("dim") ? "var(--faint)" : undefined)),
    background: fill && `color-mix(in srgb, ${fill} 25%, transparent)`,
    fontWeight: decorations.includes("bold") ? 700 : undefined,
    textDecoration: decorations.includes("underline") ? "underline" : undefined,
  };
}

const linkPattern =
  /(?<url>https?:\/\/[^\s"'<>]*[^\s"'<>.,;:)\]])|File "(?<quoted>[^"]+)", line (?<row>\d+)|(?<![\p{L}\p{N}_./\\@~+-])(?<file>(?:[A-Za-z]:\\)?[\p{L}\p{N}_./\\@~+-]+\.[A-Za-z]\w{0,7})(?::(?<line>\d+)(?::\d+)?|\((?<paren>\d+),\d+\))/gu;

/** Finds web addresses, and places as compilers print them: a.go:3:1, a.ts(3,1) and File "a.py", line 3. */
export function findLinks(text: string) {
  return [...text.matchAll(linkPattern)].map(({ 0: whole, index, groups = {} }) => ({
    start: index,
    end: index + whole.length,
    link: groups.url ?? {
      file: groups.file ?? groups.quoted ?? "",
      line: Number(groups.line ?? groups.paren ?? groups.row),
    },
  }));
}

function findText(text: string, search: string) {
  if (!search) return [];
  const pattern = new RegExp(search.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"), "gi");
  return [...text.matchAll(pattern)].map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** Cuts a line wherever a colour, a link or a search match begins or ends. */
export function toSpans(line: Line, search: string): Span[] {
  let text = "";
  const looks = Anser.ansiToJson(line.style + printable(line.text), { use_classes: true }).map((entry) => {
    const start = text.length;
    text += entry.content;
    return { start, end: text.length, style: look(entry) };
  });
  const links = findLinks(text);
  const matches = findText(text, search);
  const edges = [...looks, ...links, ...matches].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set(edges)].sort((a, b) => a - b);
  return cuts.slice(0, -1).map((start, index) => {
    const holds = (range: { start: number; end: number }) => range.start <= start && start < range.end;
    return {
      start,
      text: text.slice(start, cuts[index + 1]),
      style: looks.find(holds)?.style ?? {},
      found: matches.some(holds),
      link: links.find(holds)?.link,
    };
  });
}
