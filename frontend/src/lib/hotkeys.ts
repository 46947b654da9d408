import { useEffect, useRef } from "react";
import { isEditable } from "./busy";
import { matchesChord } from "./keys";
import { createStore, useStore } from "./store";

export interface HotkeyOptions {
  /** With a label, it is listed by useHotkeyList. */
  label?: string;
  group?: string;
  enabled?: boolean;
  /** Also fires while a text field has the focus. */
  whileTyping?: boolean;
  /** Also fires while a dialog or menu is open. */
  inDialog?: boolean;
  /** Gives way to any other binding of the same keys, whichever was made last. */
  yields?: boolean;
}

export interface Hotkey extends HotkeyOptions {
  keys: string[];
  run: (event?: KeyboardEvent) => void;
}

const SEQUENCE_MS = 1200;
const hotkeys = createStore<Hotkey[]>([]);
let previous: KeyboardEvent | undefined;

export const isDialogOpen = () => document.querySelector("[role=dialog], [role=alertdialog], [role=menu]") !== null;

function usable(event: KeyboardEvent): Hotkey[] {
  const typing = isEditable(event.target);
  const dialog = isDialogOpen();
  return hotkeys.get().filter((hotkey) => (!typing || hotkey.whileTyping) && (!dialog || hotkey.inDialog));
}

function fire(event: KeyboardEvent, matches: (chords: string[]) => boolean): boolean {
  const hotkey = usable(event).findLast(({ keys }) => keys.some((key) => matches(key.split(" "))));
  if (!hotkey) return false;
  event.preventDefault();
  hotkey.run(event);
  return true;
}

// Sequences are caught on the way down, so that the R of "g r" never also runs something.
addEventListener(
  "keydown",
  (event) => {
    const first = previous;
    previous = event;
    if (!first || event.isComposing || event.timeStamp - first.timeStamp > SEQUENCE_MS) return;
    if (fire(event, ([a, b]) => !!a && !!b && matchesChord(a, first) && matchesChord(b, event))) {
      event.stopPropagation();
      previous = undefined;
    }
  },
  true,
);

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing) return;
  fire(event, ([a, b]) => !!a && !b && matchesChord(a, event));
});

/** Binds "c", "mod+k", the sequence "g r", or a list of such. The binding made last wins. */
export function useHotkey(keys: string | string[], run: Hotkey["run"], options: HotkeyOptions = {}) {
  const latest = useRef(run);
  useEffect(() => {
    latest.current = run;
  });
  const joined = [keys].flat().join("\n");
  const { label, group, enabled = true, whileTyping, inDialog, yields } = options;
  useEffect(() => {
    if (!enabled) return;
    const keys = joined.split("\n").filter(Boolean);
    const hotkey: Hotkey = { keys, label, group, whileTyping, inDialog, run: (event) => latest.current(event) };
    hotkeys.set(yields ? [hotkey, ...hotkeys.get()] : [...hotkeys.get(), hotkey]);
    return () => hotkeys.set(hotkeys.get().filter((other) => other !== hotkey));
  }, [joined, label, group, enabled, whileTyping, inDialog, yields]);
}

/** The labelled hotkeys in force, for the help and the palette. One with no keys is only a command. */
export function useHotkeyList(): Hotkey[] {
  return useStore(hotkeys).filter((hotkey) => hotkey.label);
}
