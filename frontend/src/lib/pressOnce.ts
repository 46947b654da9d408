// One press does one thing. This guards every button and form of the page, so that none has to guard itself.

const PRESSABLE = "button, [role=button], [role=menuitem], [role=option]";

/** The controls that were pressed so recently that the screen cannot show them as busy yet. */
const justPressed = new WeakSet<Element>();

function ignore(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Reports whether this is a control's first press since the screen last had a chance to update. */
function claim(control: Element): boolean {
  if (justPressed.has(control)) return false;
  justPressed.add(control);
  // A mutation tells the screen that it is pending from a timer that it sets after this one, so wait for two.
  setTimeout(() => setTimeout(() => justPressed.delete(control)));
  return true;
}

function pressedControl({ target }: Event): Element | undefined {
  const control = target instanceof Element ? target.closest(PRESSABLE) : null;
  return control && !control.hasAttribute("data-repeats") ? control : undefined;
}

// The second click of a double click is dropped wherever it lands: the first may have put another button there.
function onClick(event: MouseEvent) {
  const control = pressedControl(event);
  if (control && (event.detail > 1 || !claim(control))) ignore(event);
}

// Enter and Ctrl+Enter submit a form without a click, so they have to be told of its button's state.
function onSubmit(event: SubmitEvent) {
  const form = event.target as HTMLFormElement;
  if (form.querySelector("[type=submit][aria-busy=true], [type=submit]:disabled") || !claim(form)) ignore(event);
}

// A held Enter repeats, and presses a button or submits a form each time.
function onKeyDown(event: KeyboardEvent) {
  if (event.key !== "Enter" || !event.repeat) return;
  const inForm = event.target instanceof HTMLInputElement && event.target.form !== null;
  if (inForm || event.ctrlKey || event.metaKey || pressedControl(event)) ignore(event);
}

/**
 * Makes a double click, or a repeated Enter, count as one press. A control that is meant to be pressed in quick
 * succession, such as "Next match", opts out with the attribute data-repeats.
 */
export function guardPresses() {
  addEventListener("click", onClick, true);
  addEventListener("submit", onSubmit, true);
  addEventListener("keydown", onKeyDown, true);
}
