import { QueryClientProvider } from "@tanstack/react-query";
import { act, fireEvent, render, screen } from "@testing-library/react";
import { afterEach, expect, test, vi } from "vitest";
import { call, queryClient } from "@/api";
import { ApprovalDialog } from "./ApprovalDialog";

vi.mock("@/api/call", async (original) => ({ ...(await original()), call: vi.fn(async () => ({})) }));
Element.prototype.scrollTo = () => {};
afterEach(() => vi.useRealTimers());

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
