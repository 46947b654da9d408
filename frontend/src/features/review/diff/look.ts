// Dresses the diff library in the app's own colours and sizes.
import { i18n, preloadHighlighter, registerCustomTheme } from "@pierre/diffs";
import { drawOnlyVisibleLines } from "./drawVisible";
import unsafeCSS from "./shadow.css?raw";

const THEME = "runboard";

/** Each kind of token names a variable of tokens.css, so one theme serves both light and dark. */
const syntax = {
  comment: "muted",
  keyword: "ansi-5",
  preproc: "ansi-5",
  string: "ansi-6",
  "text.literal": "ansi-6",
  boolean: "ansi-3",
  number: "ansi-3",
  constant: "ansi-3",
  type: "ansi-3",
  attribute: "ansi-3",
  function: "ansi-4",
  constructor: "ansi-4",
  tag: "ansi-4",
  selector: "ansi-4",
  title: "ansi-4",
  link_uri: "ansi-4",
  "property.json_key": "ansi-4",
};

const theme = {
  name: THEME,
  appearance: "light" as const,
  cssVariables: { prefix: "--" },
  style: { "editor.foreground": "fg", "editor.background": "surface", syntax },
};

/** Resolves once the first diff can be drawn in colour. Call it once. */
export function prepareLook() {
  drawOnlyVisibleLines();
  registerCustomTheme(THEME, async () => theme, "zed");
  const unmodifiedLines = "{count, plural, one {# unchanged line} other {# unchanged lines}}";
  i18n.set({ messages: { unmodifiedLines, unknownUnmodifiedLines: "Show what follows" } });
  return preloadHighlighter({ themes: [THEME], langs: [], preferredHighlighter: "highlights" });
}

const unnamed = {
  "[data-expand-up]": "Show more lines below",
  "[data-expand-down]": "Show more lines above",
  "[data-expand-both]": "Show the lines between",
  "[data-utility-button]": "Comment on this line",
};

/** The library's buttons show only an icon, and have no name for a screen reader. */
export function nameButtons(file: Element) {
  for (const [selector, name] of Object.entries(unnamed)) {
    for (const button of file.shadowRoot?.querySelectorAll(`${selector}:not([aria-label])`) ?? []) {
      button.setAttribute("aria-label", name);
    }
  }
}

/** Most tokens have no colour, yet each gets an element. Turning those into text spares WebKit much of its layout. */
export function flattenPlainTokens(file: Element) {
  const parents = new Set<Node>();
  for (const token of file.shadowRoot?.querySelectorAll('span[style="color:var(--foreground)"]') ?? []) {
    if (token.parentNode) parents.add(token.parentNode);
    token.replaceWith(...token.childNodes);
  }
  for (const parent of parents) parent.normalize();
}

export const look = {
  theme: THEME,
  // This highlighter is fast enough for the main thread, and one file holds all its languages.
  preferredHighlighter: "highlights",
  unsafeCSS,
  overflow: "wrap",
  diffIndicators: "classic",
  hunkSeparators: "line-info-basic",
  lineDiffType: "word-alt",
  expansionLineCount: 20,
  stickyHeaders: true,
  // Turning them off and on again restyles every line.
  pointerEventsOnScroll: true,
  // These must agree with shadow.css and FileHeader.
  itemMetrics: { lineHeight: 20, diffHeaderHeight: 36, hunkSeparatorHeight: 28, spacing: 0 },
  layout: { paddingTop: 0, paddingBottom: 48, gap: 0 },
} as const;
