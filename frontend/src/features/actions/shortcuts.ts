// Which keys an action may take. A shortcut runs a command without asking, so it must never be pressed by mistake.
import type { Action, ActionEntry } from "@/api";
import { hasModifier, keyCaps, sameChord } from "@/lib/keys";

/** The keys that already mean something outside text fields and dialogs, where an action's shortcut would fire. */
const reserved: Record<string, string[]> = {
  copies: ["mod+c", "ctrl+insert"],
  cuts: ["mod+x"],
  pastes: ["mod+v"],
  "selects everything": ["mod+a"],
  undoes: ["mod+z"],
  redoes: ["mod+shift+z"],
  searches: ["mod+f"],
  saves: ["mod+s"],
  "opens the command palette": ["mod+k"],
  "opens a project": ["mod+o"],
  "opens Settings": ["mod+,"],
  "deletes a card": ["mod+backspace"],
  "closes the window": ["mod+w", "alt+f4"],
  "quits Runboard": ["mod+q"],
  "switches to a project": [1, 2, 3, 4, 5, 6, 7, 8, 9].map((place) => `alt+${place}`),
};

/** Says why these keys cannot be a shortcut beside those of the other actions, or gives undefined if they can. */
export function shortcutFault(shortcut: string | undefined, others: Action[]): string | undefined {
  if (!shortcut) return undefined;
  const keys = keyCaps(shortcut).join("+");
  if (shortcut.includes(" ") || !hasModifier(shortcut)) {
    return `${keys} is no shortcut. Use one key with Ctrl, Cmd or Alt, or a function key.`;
  }
  const use = Object.entries(reserved).find(([, chords]) => chords.some((chord) => sameChord(chord, shortcut)));
  if (use) return `${keys} already ${use[0]}.`;
  const rival = others.find((other) => other.shortcut && sameChord(other.shortcut, shortcut));
  return rival && `${keys} is the shortcut of ${rival.name}.`;
}

/**
 * Says why a listed action's shortcut does nothing. Where two accepted actions share keys, neither gets them, since
 * the owner may mean the other. An action that waits for acceptance takes no keys from one that has it.
 */
export function listedShortcutFault({ action }: ActionEntry, entries: ActionEntry[]): string | undefined {
  if (!action.shortcut) return undefined;
  const others = entries.filter((other) => other.accepted).map((other) => other.action);
  return shortcutFault(
    action.shortcut,
    others.filter(({ name }) => name !== action.name),
  );
}

/** The keys that run an action, if any do. */
export function workingShortcut(entry: ActionEntry, entries: ActionEntry[]): string | undefined {
  return entry.accepted && !listedShortcutFault(entry, entries) ? entry.action.shortcut || undefined : undefined;
}
