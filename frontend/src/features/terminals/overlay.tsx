import { bridge, useEvents } from "@/api";
import { baseName } from "@/lib/format";

/** Notifies a browser's owner of an agent that waits in its terminal. The window's notifications come from the app itself. */
export default function TerminalNotifications() {
  useEvents(({ type, agent }) => {
    if (type !== "agent_waits" || !agent) return;
    if (bridge || document.hasFocus() || window.Notification?.permission !== "granted") return;
    const body = [baseName(agent.project), agent.asks].filter(Boolean).join(": ");
    new Notification(`${agent.name} waits in its terminal`, { body, tag: agent.id });
  });
  return null;
}
