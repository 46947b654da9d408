export const isMac = /Mac/.test(navigator.platform);

const aliases: Record<string, string> = {
  cmd: "mod",
  command: "mod",
  meta: "mod",
  control: "ctrl",
  option: "alt",
  opt: "alt",
  esc: "escape",
  return: "enter",
  " ": "space",
  up: "arrowup",
  down: "arrowdown",
  left: "arrowleft",
  right: "arrowright",
};

const canonical = (name: string) => aliases[name] ?? name;

/** Splits "mod+shift+k" or "cmd-shift-k" into its key and modifiers. */
function parseChord(chord: string) {
  const parts = chord
    .toLowerCase()
    .split(/(?<=[^-+])[-+]/)
    .map(canonical);
  const key = parts.pop() ?? "";
  const mod = parts.includes("mod");
  return {
    key,
    meta: mod && isMac,
    ctrl: parts.includes("ctrl") || (mod && !isMac),
    alt: parts.includes("alt"),
    shift: parts.includes("shift"),
  };
}

/** Whether two spellings name the same keys on this system. */
export const sameChord = (a: string, b: string) => JSON.stringify(parseChord(a)) === JSON.stringify(parseChord(b));

type Press = Pick<KeyboardEvent, "key" | "code" | "metaKey" | "ctrlKey" | "altKey" | "shiftKey">;

export function matchesChord(chord: string, event: Press): boolean {
  const want = parseChord(chord);
  if (want.meta !== event.metaKey || want.ctrl !== event.ctrlKey || want.alt !== event.altKey) return false;
  const typed = canonical(event.key.toLowerCase());
  // Which symbols need Shift depends on the keyboard layout.
  if (/^[^a-z0-9]$/.test(want.key) && !want.shift) return typed === want.key;
  // Alt, Shift and non-Latin layouts change the character, so those go by the key's position.
  const byPosition = (event.altKey || event.shiftKey || typed > "\u024f") && !/^[a-z]$/.test(typed);
  const position = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1]?.toLowerCase();
  return want.shift === event.shiftKey && (typed === want.key || (byPosition && position === want.key));
}

const glyphs: Record<string, string> = {
  arrowup: "↑",
  arrowdown: "↓",
  arrowleft: "←",
  arrowright: "→",
  escape: "Esc",
};

/** The caps to print for "mod+k" or the sequence "g r". */
export function keyCaps(keys: string): string[] {
  return keys.split(" ").flatMap((chord) => {
    const { key, meta, ctrl, alt, shift } = parseChord(chord);
    const caps = [
      ctrl && "Ctrl",
      meta && "⌘",
      alt && (isMac ? "⌥" : "Alt"),
      shift && "Shift",
      glyphs[key] ?? key.charAt(0).toUpperCase() + key.slice(1),
    ];
    return caps.filter((cap) => typeof cap === "string");
  });
}

/** Whether a chord is safe as a global shortcut: it is no key that one would type or move with. */
export function hasModifier(chord: string): boolean {
  const { key, meta, ctrl, alt } = parseChord(chord);
  return meta || ctrl || alt || /^f\d+$/.test(key);
}

/** Writes a key press as an action's shortcut, such as "cmd-shift-t"; a modifier alone gives "". */
export function chordOf(event: Press): string {
  if (["Control", "Meta", "Alt", "Shift"].includes(event.key)) return "";
  const typed = canonical(event.key.toLowerCase());
  const key = /^[a-z]$/.test(typed) ? typed : (/^(?:Key|Digit)(.)$/.exec(event.code)?.[1]?.toLowerCase() ?? typed);
  const cmd = isMac ? event.metaKey : event.ctrlKey;
  const parts = [cmd && "cmd", isMac && event.ctrlKey && "ctrl", event.altKey && "alt", event.shiftKey && "shift", key];
  return parts.filter(Boolean).join("-");
}
