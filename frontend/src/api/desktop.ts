import type { ErrorBody } from "./types.gen";

interface Bridge {
  Call(op: string, input: string): Promise<{ result?: unknown; error?: ErrorBody }>;
  FirstProject(): Promise<string>;
  PickFolder(): Promise<string>;
  OpenURL(url: string): Promise<void>;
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
