const TYPING_PAUSE_MS = 3000;

let lastKey = Number.NEGATIVE_INFINITY;
let pointerDown = false;

export function isEditable(target: EventTarget | null): boolean {
  return (
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox], [type=radio])"))
  );
}

for (const type of ["input", "keydown"]) {
  const track = (event: Event) => {
    if (isEditable(event.target)) lastKey = performance.now();
  };
  addEventListener(type, track, true);
}
for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
  const track = (event: PointerEvent) => {
    pointerDown = event.buttons !== 0;
  };
  addEventListener(type, track, { capture: true, passive: true });
}

/** Whether the owner is typing or dragging, so that nothing should take the focus. */
export function isBusy(): boolean {
  const typing = isEditable(document.activeElement) && performance.now() - lastKey < TYPING_PAUSE_MS;
  return typing || pointerDown;
}
