import { useEffect, useRef } from "react";
import { bridge, type ParkedRequest, useEvents, useOp } from "@/api";
import { isBusy } from "@/lib/busy";
import { baseName } from "@/lib/format";
import { useHotkey } from "@/lib/hotkeys";
import { useStore } from "@/lib/store";
import { shown, showRequest } from ".";
import { ApprovalDialog } from "./ApprovalDialog";
import { headline, subject } from "./words";

// The window's notifications come from the app itself.
function notify(request: ParkedRequest) {
  if (bridge || document.hasFocus() || window.Notification?.permission !== "granted") return;
  const body = `${baseName(request.project)}: ${subject(request).slice(0, 200)}`;
  new Notification(headline(request), { body, tag: request.id }).onclick = () => {
    window.focus();
    showRequest(request.id);
  };
}

export default function Approvals() {
  const requests = useOp("requests.pending", {}).data;
  const id = useStore(shown);
  const request = id ? (requests?.find((parked) => parked.id === id) ?? requests?.[0]) : undefined;
  useEffect(() => {
    if (shown.get() === id) shown.set(request?.id);
  }, [id, request]);

  // A request opens the dialog once, when it first appears. One from before the page loaded needs a waiting caller.
  const seen = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!requests) return;
    const fresh = requests.find((parked) => (seen.current ? !seen.current.has(parked.id) : parked.waiting));
    if (fresh && !shown.get() && !isBusy()) shown.set(fresh.id);
    seen.current ??= new Set();
    for (const parked of requests) seen.current.add(parked.id);
  }, [requests]);

  useEvents(({ type, request: parked }) => {
    if (parked && type === "show") showRequest(parked.id);
    if (parked && type === "request") notify(parked);
  });

  const first = requests?.[0];
  useHotkey("g n", () => shown.set(first?.id), { label: "Answer the next request", group: "Go to", enabled: !!first });
  return request && requests ? <ApprovalDialog request={request} queue={requests} /> : null;
}
