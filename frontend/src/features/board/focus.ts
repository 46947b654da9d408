import { type RefObject, useEffect, useLayoutEffect, useRef } from "react";
import { isDialogOpen } from "@/lib/hotkeys";
import { cursor, wanted } from "./cursor";
import { type Lane, locate, nearest, type Spot } from "./lanes";

/** Long enough for a closed dialog or menu to hand the focus back by itself. */
const HAND_BACK_MS = 50;

/** Passes the cursor on when its card leaves the board, and catches the focus when what held it disappears. */
export function useKeptFocus(board: RefObject<HTMLElement | null>, lanes: Lane[], open?: string) {
  const spot = useRef<Spot>(undefined);
  useLayoutEffect(() => {
    const remember = () => {
      spot.current = locate(lanes, cursor.get()) ?? spot.current;
    };
    const key = cursor.get();
    // The open card keeps it even then, or the keys would act on another card than the panel shows.
    if (key && key !== open && !locate(lanes, key) && wanted.get()?.key !== key)
      cursor.set(nearest(lanes, spot.current)?.key);
    remember();
    return cursor.subscribe(remember);
  }, [lanes, open]);

  useEffect(() => {
    let held = document.activeElement;
    let home: HTMLElement | null | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const lost = () => document.activeElement === document.body && !held?.isConnected && !isDialogOpen();
    const rescue = () => {
      if (!lost()) return;
      const tiles = [...(board.current?.querySelectorAll<HTMLElement>("[data-card]") ?? [])];
      const tile = tiles.find(({ dataset }) => dataset.card === cursor.get());
      const heir = home?.isConnected ? home : tile?.querySelector<HTMLElement>("[data-handle]");
      (heir ?? board.current)?.focus({ preventScroll: true });
    };
    let onBoard = false;
    const track = ({ target }: FocusEvent) => {
      held = target as Element;
      onBoard = !!board.current?.contains(held);
      if (!held.closest("[role=dialog], [role=menu]")) home = held.closest<HTMLElement>("[data-keeps-focus]");
    };
    const observer = new MutationObserver(() => {
      if (!lost()) return;
      clearTimeout(timer);
      if (onBoard) rescue();
      else timer = setTimeout(rescue, HAND_BACK_MS);
    });
    // In the panel and the log the arrows scroll, so they must not reach the board's keys.
    const keepArrows = (event: KeyboardEvent) => {
      const inPanel = (event.target as Element).closest("section:not([data-column])");
      if (inPanel && /^(Arrow|Home|End)/.test(event.key)) event.stopPropagation();
    };
    observer.observe(document.body, { childList: true, subtree: true });
    document.addEventListener("focusin", track);
    document.addEventListener("keydown", keepArrows);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
      document.removeEventListener("focusin", track);
      document.removeEventListener("keydown", keepArrows);
    };
  }, [board]);
}
