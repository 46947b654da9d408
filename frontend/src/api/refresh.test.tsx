import { QueryClientProvider } from "@tanstack/react-query";
import { renderHook, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";

test("over the window's bridge, a change during a read causes another read, of that project alone", async () => {
  const calls = [];
  let emit: (json: string) => void;
  const Call = (_op, input) => new Promise((answer) => calls.push({ project: JSON.parse(input).project, answer }));
  vi.stubGlobal("go", { desktop: { Bridge: { Call } } });
  vi.stubGlobal("runtime", {
    EventsOn(_name, listener) {
      emit = listener;
    },
  });
  const { queryClient, startEvents, useOp } = await import(".");
  startEvents();
  const wrapper = ({ children }) => <QueryClientProvider client={queryClient}>{children}</QueryClientProvider>;
  const { result } = renderHook(
    () => [useOp("rules.list", { project: "/a" }).data, useOp("rules.list", { project: "/b" }).data],
    { wrapper },
  );

  emit(JSON.stringify([{ type: "changed", topic: "rules", project: "/a" }]));
  for (const { answer } of calls) answer({ result: "old" });
  await waitFor(() => expect(calls.map(({ project }) => project)).toEqual(["/a", "/b", "/a"]), { timeout: 20_000 });
  calls[2].answer({ result: "new" });
  await waitFor(() => expect(result.current).toEqual(["new", "old"]), { timeout: 20_000 });
}, 60_000);
