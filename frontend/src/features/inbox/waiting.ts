import { useOp } from "@/api";
import { asksInTerminal, useTerminalAgents } from "@/features/terminals";

/** Everything that needs the owner, in all projects. A project's changes are one review, so they count once. */
export function useWaiting() {
  const pending = useOp("requests.pending", {});
  const requests = pending.data ?? [];
  const questions = useOp("cards.questions", {}).data ?? [];
  const work = useOp("cards.waitingWork", {}).data ?? [];
  const stuck = useOp("landings.stuck", {}).data ?? [];
  const terminals = useTerminalAgents().filter(asksInTerminal);
  const reviews = (useOp("projects.list", {}).data ?? []).filter((project) => project.changes > 0);
  const roots = [
    ...[...requests, ...questions, ...terminals, ...stuck, ...work].map(({ project }) => project),
    ...reviews.map(({ root }) => root),
  ];
  return {
    requests,
    questions,
    terminals,
    stuck,
    work,
    reviews,
    error: pending.error,
    total: roots.length,
    in: (root: string) => roots.filter((other) => other === root).length,
  };
}
