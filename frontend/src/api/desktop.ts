import type { ErrorBody } from "./types.gen";

interface Bridge {
  Call(op: string, input: string): Promise<{ result?: unknown; error?: ErrorBody }>;
  FirstProject(): Promise<string>;
  PickFolder(): Promise<string>;
  OpenURL(url: string): Promise<void>;
  SaveText(name: string, text: string): Promise<string>;
  SetFocused(focused: boolean): Promise<void>;
}

declare global {
  interface Window {
    go?: { desktop: { Bridge: Bridge } };
    runtime?: {
      EventsOn(name: string, listener: (json: string) => void): () => void;
      ClipboardSetText(text: string): Promise<boolean>;
    };
  }
}

/** The native side of the window; undefined in a browser. */
export const bridge = window.go?.desktop.Bridge;

/** Keeps the window told whether the owner is looking, since it notifies only when they are not. */
export function reportFocus() {
  const report = () => void bridge?.SetFocused(document.hasFocus() && !document.hidden);
  for (const type of ["focus", "blur", "visibilitychange"]) addEventListener(type, report);
  report();
}

export const isWebLink = (url: string) => /^(https?:\/\/|mailto:)/i.test(url);

/** Opens a web link in the system browser, and ignores any other kind. */
export function openURL(url: string) {
  if (!isWebLink(url)) return;
  if (bridge) void bridge.OpenURL(url);
  else window.open(url, "_blank", "noopener,noreferrer");
}

export async function copyText(text: string) {
  await (window.runtime ? window.runtime.ClipboardSetText(text) : navigator.clipboard.writeText(text));
}

/** Saves a text as a file. The window asks where, and gives the path; a browser downloads it, and gives none. */
export async function saveText(name: string, text: string): Promise<string | undefined> {
  if (bridge) return (await bridge.SaveText(name, text)) || undefined;
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser does not say when it has read the text.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return undefined;
}
