import { QueryClientProvider } from "@tanstack/react-query";
import { act, cleanup, fireEvent, render, screen } from "@testing-library/react";
import { afterEach, expect, test, vi } from "vitest";
import { ApiError, call, queryClient } from "@/api";
import { ToastHost } from "@/ui";
import { ApprovalDialog } from "./ApprovalDialog";

vi.mock("@/api/call", async (original) => ({ ...(await original()), call: vi.fn(async () => ({})) }));
Element.prototype.scrollTo = () => {};
afterEach(() => {
  cleanup();
  vi.useRealTimers();
  call.mockClear();
});

const permission = (id) => ({
  id,
  project: "/shop",
  kind: "permission",
  client: "codex",
  tool: "Edit cart.js",
  arguments: '{\n  "path": "cart.js"\n}',
  waiting: true,
  created_at: new Date().toISOString(),
  verdict: { verdict: "ask", reason: "", segments: [], programs: [], offer: [] },
});

const dialog = (request) => (
  <QueryClientProvider client={queryClient}>
    <ApprovalDialog request={request} queue={[request]} />
  </QueryClientProvider>
);

test("each request of a queue sleeps for 500 ms, and a held key answers none", async () => {
  vi.useFakeTimers();
  const wait = (ms) => act(() => vi.advanceTimersByTimeAsync(ms));
  const allow = (more = {}) => fireEvent.keyDown(screen.getByRole("dialog"), { key: "Enter", ctrlKey: true, ...more });
  const { rerender } = render(dialog(permission("first")));
  expect(screen.getByRole("figure").textContent).toBe('Edit cart.js{\n  "path": "cart.js"\n}');
  expect(screen.queryByRole("button", { name: "Always" })).toBeNull();
  await wait(600);

  rerender(dialog(permission("second")));
  await wait(499);
  allow();
  await wait(1);
  allow({ repeat: true });
  allow({ shiftKey: true });
  await wait(1);
  expect(call).not.toHaveBeenCalled();
  allow();
  await wait(1);
  expect(call.mock.calls).toEqual([["requests.answer", { id: "second", answer: "once", run_now: false }]]);
});

async function showAwake(request) {
  vi.useFakeTimers();
  const view = render(dialog(request));
  await act(() => vi.advanceTimersByTimeAsync(500));
  return view;
}
const settle = () => act(() => vi.advanceTimersByTimeAsync(1));

test("in the note's box, Ctrl+Enter denies and no key approves", async () => {
  await showAwake({ ...permission("first"), always: "Remembers it." });
  const box = screen.getByRole("textbox", { name: "Note for the agent" });
  fireEvent.change(box, { target: { value: "Not that file" } });
  fireEvent.keyDown(box, { key: "Enter", ctrlKey: true, shiftKey: true });
  fireEvent.keyDown(box, { key: "Enter", ctrlKey: true });
  await settle();
  expect(call.mock.calls).toEqual([
    ["requests.answer", { id: "first", answer: "deny", note: "Not that file", run_now: false }],
  ]);
});

test("a refused approval is told, even though its dialog closes", async () => {
  const message = "It was allowed, but did not run. A guard refused it.";
  call.mockRejectedValueOnce(new ApiError({ code: "refused", message }));
  render(<ToastHost />);
  const { unmount } = await showAwake(permission("first"));
  fireEvent.click(screen.getByRole("button", { name: /Allow once/ }));
  unmount();
  await settle();
  expect(screen.getByRole("alert").textContent).toBe(message);
});

test("Always sends the chosen width, and says that a one-off stays private", async () => {
  const usual = { pattern: "gofmt -w", decision: "allow" };
  const exact = { pattern: "gofmt -w a.go", decision: "allow", exact: true };
  const request = { ...permission("first"), kind: "command", command: exact.pattern };
  request.verdict.offer = [usual];
  request.verdict.widths = [
    { offer: 0, rule: usual },
    { offer: 0, rule: exact, private: true },
  ];
  await showAwake(request);
  expect(screen.getByRole("radio", { checked: true, name: /gofmt/ }).textContent).toBe("gofmt -w …");
  expect(screen.getByLabelText("Only for me").checked).toBe(false);
  fireEvent.click(screen.getByRole("radio", { name: "Only this command" }));
  expect(screen.getByLabelText("Only for me").checked).toBe(true);
  fireEvent.click(screen.getByRole("button", { name: "Always" }));
  await settle();
  expect(call.mock.calls[0][1]).toMatchObject({ answer: "always", rules: [exact] });
});

test.each([
  ["This card", { for_card: true }],
  ["All projects", { everywhere: true }],
])("Always can hold for %s, and then stays on this machine", async (name, sent) => {
  const rule = { pattern: "git push", decision: "allow", outside: true };
  const request = { ...permission("first"), kind: "command", command: "git push", card: "c-1" };
  request.verdict.offer = [rule];
  call.mockImplementation(async () => ({ card: {} }));
  await showAwake(request);
  fireEvent.click(screen.getByRole("radio", { name }));
  expect(screen.getByLabelText("Only for me")).toMatchObject({ checked: true, disabled: true });
  fireEvent.click(screen.getByRole("button", { name: "Always" }));
  await settle();
  expect(call.mock.calls.find(([op]) => op === "requests.answer")[1]).toMatchObject({ rules: [rule], ...sent });
});
