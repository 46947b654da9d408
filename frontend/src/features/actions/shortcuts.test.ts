import { fireEvent, renderHook } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { useHotkey } from "@/lib/hotkeys";
import { shortcutFault, workingShortcut } from "./shortcuts";

test.each([
  ["cmd-c", "Ctrl+C already copies."],
  ["Ctrl+K", "Ctrl+K already opens the command palette."],
  ["option-3", "Alt+3 already switches to a project."],
  ["shift+control+t", "Ctrl+Shift+T is the shortcut of test."],
  ["t", expect.stringContaining("is no shortcut")],
  ["ctrl+k t", expect.stringContaining("is no shortcut")],
  ["cmd-shift-c", undefined],
  ["f6", undefined],
  ["", undefined],
])("the shortcut %s", (keys, fault) => {
  expect(shortcutFault(keys, [{ name: "test", shortcut: "cmd-shift-t" }])).toEqual(fault);
});

test("keys that a file gives twice, or that are reserved, run nothing", () => {
  const entries = [
    ["test", "alt-t", true],
    ["deploy", "Alt+T", true],
    ["wipe", "ctrl-c", true],
    ["lint", "alt-l", true],
    ["pulled", "alt-l", false],
  ].map(([name, shortcut, accepted]) => ({ action: { name, shortcut }, accepted }));
  expect(entries.flatMap((entry) => workingShortcut(entry, entries) ?? [])).toEqual(["alt-l"]);
});

test("the app's own key wins over a shortcut that was bound later", () => {
  const [own, action] = [vi.fn(), vi.fn()];
  renderHook(() => useHotkey("alt+j", own));
  renderHook(() => useHotkey("alt-j", action, { yields: true }));
  fireEvent.keyDown(document.body, { key: "j", altKey: true });
  expect([own.mock.calls.length, action.mock.calls.length]).toEqual([1, 0]);
});
