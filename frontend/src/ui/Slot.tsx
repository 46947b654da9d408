import { type ReactNode, useCallback } from "react";
import { createPortal } from "react-dom";
import { createStore, useStore } from "@/lib/store";

/** "search" is in the top bar, and "status" at the end of the status bar. */
type SlotName = "search" | "status";

const places = { search: createStore<Element | null>(null), status: createStore<Element | null>(null) };

/** Shows its children in that part of the frame. */
export function Slot({ name, children }: { name: SlotName; children: ReactNode }) {
  const place = useStore(places[name]);
  return place && createPortal(children, place);
}

export function SlotPlace({ name, className }: { name: SlotName; className: string }) {
  const register = useCallback((element: Element | null) => places[name].set(element), [name]);
  return <div ref={register} className={className} />;
}
