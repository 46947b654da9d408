import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { Button, Dialog } from "@/ui";
import { guardPresses } from "./pressOnce";
import { pause } from "./time";

guardPresses();

async function settled() {
  await pause();
  await pause();
}

test("a double click presses once, even if its second click lands on another button", async () => {
  const [save, beneath, next] = [vi.fn(), vi.fn(), vi.fn()];
  render(
    <>
      <Button onClick={save}>Save</Button>
      <button type="button" onClick={beneath}>
        Delete
      </button>
      <Button data-repeats onClick={next}>
        Next
      </Button>
    </>,
  );
  fireEvent.click(screen.getByText("Save"), { detail: 1 });
  await settled();
  for (const name of ["Save", "Delete"]) fireEvent.click(screen.getByText(name), { detail: 2 });
  for (const detail of [1, 2]) fireEvent.click(screen.getByText("Next"), { detail });
  expect([save, beneath, next].map((press) => press.mock.calls.length)).toEqual([1, 0, 2]);

  fireEvent.click(screen.getByText("Save"), { detail: 1 });
  expect(save).toHaveBeenCalledTimes(2);
});

test("keys submit a form once, and not while its button is busy or disabled", async () => {
  const submit = vi.fn();
  const form = (state) => (
    <Dialog title="Rule" onClose={() => {}} onSubmit={submit} footer={<Button type="submit" {...state} />}>
      <input aria-label="Pattern" />
    </Dialog>
  );
  const press = (more = {}) =>
    fireEvent.keyDown(screen.getByLabelText("Pattern"), { key: "Enter", ctrlKey: true, ...more });
  const { rerender } = render(form({}));
  press();
  press();
  await settled();
  press({ repeat: true });
  for (const state of [{ busy: true }, { disabled: true }]) {
    rerender(form(state));
    press();
  }
  expect(submit).toHaveBeenCalledOnce();

  rerender(form({}));
  press();
  expect(submit).toHaveBeenCalledTimes(2);
});
