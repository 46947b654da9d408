import { fireEvent, renderHook } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { useHotkey } from "./hotkeys";
import { chordOf, hasModifier, keyCaps, matchesChord } from "./keys";

const press = (key, more = {}) => new KeyboardEvent("keydown", { key, ...more });

test.each([
  ["cmd-shift-t", press("T", { ctrlKey: true, shiftKey: true }), true],
  ["mod+t", press("T", { ctrlKey: true, shiftKey: true }), false],
  ["c", press("c", { ctrlKey: true }), false],
  ["c", press("C"), true],
  ["?", press("?", { shiftKey: true }), true],
  ["/", press("/", { shiftKey: true, code: "Digit7" }), true],
  ["ctrl--", press("-", { ctrlKey: true }), true],
  ["alt+1", press("¡", { altKey: true, code: "Digit1" }), true],
  ["j", press("о", { code: "KeyJ" }), true],
  ["mod+q", press("a", { ctrlKey: true, code: "KeyQ" }), false],
  ["mod+enter", press("Enter"), false],
])("%s against key press %#", (chord, event, matches) => {
  expect(matchesChord(chord, event)).toBe(matches);
});

test("a recorded shortcut matches the press that made it", () => {
  const event = press("!", { ctrlKey: true, shiftKey: true, code: "Digit1" });
  expect(chordOf(event)).toBe("cmd-shift-1");
  expect(matchesChord(chordOf(event), event)).toBe(true);
  expect(keyCaps(chordOf(event))).toEqual(["Ctrl", "Shift", "1"]);
});

test("a key that one types with is no global shortcut", () => {
  expect(["j", "shift-j", "", "f5", "alt-j"].map(hasModifier)).toEqual([false, false, false, true, true]);
});

test("the second key of a sequence does not also fire alone", () => {
  const [go, run] = [vi.fn(), vi.fn()];
  renderHook(() => {
    useHotkey("g r", go);
    useHotkey("r", run);
  });
  for (const key of "grr") fireEvent.keyDown(document.body, { key });
  expect([go.mock.calls.length, run.mock.calls.length]).toEqual([1, 1]);
});

test.each(["<input>", '<div role="dialog"></div>'])("hotkeys rest inside %s", (html) => {
  const run = vi.fn();
  renderHook(() => useHotkey("c", run));
  document.body.innerHTML = html;
  fireEvent.keyDown(document.body.firstChild, { key: "c" });
  expect(run).not.toHaveBeenCalled();
  document.body.innerHTML = "";
  fireEvent.keyDown(document.body, { key: "c" });
  expect(run).toHaveBeenCalledOnce();
});
