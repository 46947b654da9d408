import { QueryClientProvider } from "@tanstack/react-query";
import { fireEvent, render, screen, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";

const patience = { timeout: 20_000 };

test("an undo that leaves a file names it and offers to force, and Redo reverses the latest undo", async () => {
  const applied = [];
  const steps = [
    { id: "first", redo: false, reversed: false, restored: 1, by: "owner", at: "2026-01-01T00:00:00Z" },
    { id: "second", redo: false, reversed: true, restored: 1, by: "owner", at: "2026-01-01T00:00:00Z" },
  ];
  const answers = {
    "undo.changes": () => ({ paths: [{ path: "a.txt", how: "modified", git: false }], total: 1, steps }),
    "undo.diff": () => ({ patch: "", notes: ["It is a binary file."] }),
    "undo.apply"(input) {
      applied.push(input);
      const reasons = {
        "a.txt": { message: "It has changed since.", forcible: true },
        "node_modules/": { message: "No copy was kept.", forcible: false },
      };
      return { restored: [], left: input.force ? ["node_modules/"] : Object.keys(reasons), reasons };
    },
  };
  const Call = async (op, input) => ({ result: answers[op](JSON.parse(input)) });
  vi.stubGlobal("go", { desktop: { Bridge: { Call } } });
  const { queryClient } = await import("@/api");
  const { ChangesBar } = await import("./ChangesBar");
  const run = { run_id: "run", command: "make", changes: { files: 1, git: 2, first: ["a.txt"], state: "partly" } };
  render(
    <QueryClientProvider client={queryClient}>
      <ChangesBar run={run} />
    </QueryClientProvider>,
  );
  const press = async (name) => fireEvent.click(await screen.findByRole("button", { name }, patience));
  const left = () => screen.getByRole("list", { name: "Left as it is" }).textContent;

  expect(screen.getByRole("status").textContent).toContain("1 file and git data changed while it ran. Partly undone.");
  await press("Undo");
  await waitFor(() => expect(left()).toContain("a.txtIt has changed since."), patience);
  await screen.findByText("It is a binary file.", {}, patience);
  await press("Replace 1 path anyway");
  await waitFor(() => expect(left()).toBe("node_modules/No copy was kept."), patience);
  expect(screen.queryByRole("button", { name: /anyway/ })).toBeNull();
  await press("Redo");
  await waitFor(() => expect(applied).toHaveLength(3), patience);
  expect(applied).toEqual([
    { run_id: "run", force: false },
    { run_id: "run", force: true },
    { run_id: "first", force: false },
  ]);
}, 90_000);
