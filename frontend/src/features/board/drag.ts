// Dragging with pointer events. Only the drop mark goes through React, so a drag costs the same on any board.
import { createStore } from "@/lib/store";
import { cursor } from "./cursor";
import type { Placement } from "./lanes";

/** Where the dragged card would land. column is "" while it is over none. */
export const dragged = createStore<Placement | undefined>(undefined);

const START_PX = 5;
const EDGE_PX = 56;
const MAX_PX_PER_MS = 1.4;

/** How fast to scroll, from -1 to 1, with the pointer this near an end. */
export function edgeSpeed(at: number, start: number, end: number): number {
  const depth = (distance: number) => Math.min(1, Math.max(0, 1 - distance / EDGE_PX)) ** 2;
  return depth(end - at) - depth(at - start);
}

function columnAt(board: HTMLElement, x: number, y: number) {
  const within = (element: Element) => {
    const { left, right } = element.getBoundingClientRect();
    return x >= left && x < right;
  };
  if (!within(board) || y < board.getBoundingClientRect().top) return undefined;
  return [...board.querySelectorAll<HTMLElement>("[data-column]")].find(within);
}

function cardBelow(column: HTMLElement, y: number) {
  const bottom = column.getBoundingClientRect().bottom;
  return [...column.querySelectorAll<HTMLElement>("[data-card]")].find((card) => {
    const { top, height } = card.getBoundingClientRect();
    return top + height / 2 > Math.min(y, bottom);
  })?.dataset.card;
}

/** Covers the page for the length of a drag, and carries a copy of the card. */
function lift(tile: HTMLElement) {
  const sheet = document.createElement("div");
  sheet.className = "fixed inset-0 z-50 cursor-grabbing select-none";
  const copy = tile.firstElementChild?.cloneNode(true) as HTMLElement;
  copy.inert = true;
  copy.classList.add("border-accent-fg!", "shadow-pop", "will-change-transform");
  copy.style.width = `${tile.offsetWidth}px`;
  sheet.append(copy);
  document.body.append(sheet);
  return { sheet, copy };
}

/** Follows a press on a card. It becomes a drag once the pointer has moved a little; Escape cancels it. */
export function followPress(press: PointerEvent, board: HTMLElement, drop: (placement: Placement) => void) {
  const tile = (press.target as Element).closest("[data-handle]")?.closest<HTMLElement>("[data-card]");
  const card = tile?.dataset.card;
  if (!tile || !card || press.button !== 0 || press.pointerType === "touch") return;
  const origin = tile.getBoundingClientRect();
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let { clientX: x, clientY: y } = press;
  let lifted: ReturnType<typeof lift> | undefined;
  let frame = 0;
  let drawn = 0;

  const aim = () => {
    const over = columnAt(board, x, y);
    const next = { card, column: over?.dataset.column ?? "", before: over && cardBelow(over, y) };
    const shown = dragged.get();
    if (shown?.column !== next.column || shown.before !== next.before) dragged.set(next);
    return over?.querySelector("[data-scroller]");
  };
  const draw = (now: number) => {
    const reach = MAX_PX_PER_MS * Math.min(50, now - (drawn || now));
    drawn = now;
    const scroller = aim();
    const { left, right } = board.getBoundingClientRect();
    const { top = 0, bottom = 0 } = scroller?.getBoundingClientRect() ?? {};
    const [down, across] = [edgeSpeed(y, top, bottom), edgeSpeed(x, left, right)];
    if (down) scroller?.scrollBy(0, reach * down);
    if (across) board.scrollBy(reach * across, 0);
    const at = `${origin.left + x - press.clientX}px ${origin.top + y - press.clientY}px`;
    lifted?.copy.style.setProperty("translate", at);
    frame = requestAnimationFrame(draw);
  };
  const end = () => {
    listening.abort();
    cancelAnimationFrame(frame);
    lifted?.sheet.remove();
    dragged.set(undefined);
  };
  const move = (event: PointerEvent) => {
    ({ clientX: x, clientY: y } = event);
    if (lifted || Math.hypot(x - press.clientX, y - press.clientY) < START_PX) return;
    cursor.set(card);
    lifted = lift(tile);
    lifted.sheet.addEventListener("wheel", (wheel) => aim()?.scrollBy(0, wheel.deltaY), { passive: true });
    draw(performance.now());
  };
  const release = () => {
    if (lifted) aim();
    const target = dragged.get();
    end();
    if (target?.column) drop(target);
  };
  const cancelOnEscape = (event: KeyboardEvent) => {
    if (!lifted) return;
    event.stopPropagation();
    if (event.key === "Escape") end();
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", end, options);
  addEventListener("blur", end, { signal: listening.signal });
  addEventListener("keydown", cancelOnEscape, options);
}
