import { createContext, useContext, useMemo } from "react";
import { type Board, useOp } from "@/api";
import { useTerminalAgents } from "@/features/terminals";

/** What every card needs to know beside itself. It is read once for the board, not once for each card. */
export function useBoardFacts(project: string, { actions, columns }: Board) {
  const checks = useOp("checks.list", { project }).data;
  const entries = useOp("actions.list", { project }).data?.actions;
  const requests = useOp("requests.pending", {}).data;
  const runs = useOp("app.status", {}).data?.open_runs;
  const agents = useOp("conversations.states", { project }).data;
  const worktrees = useOp("worktrees.list", { project }).data;
  const stages = useOp("cards.stages", { project }).data;
  const landings = useOp("landings.list", { project }).data;
  const moves = useOp("cards.waitingMoves", {}).data;
  const ports = useOp("sandbox.ports", {}).data;
  const terminals = useTerminalAgents();
  return useMemo(
    () => ({
      project,
      board: { actions, columns },
      checks,
      agents,
      worktrees,
      landings,
      stages,
      entries: entries ?? [],
      known: entries?.map(({ action }) => action.name) ?? [],
      requests: requests?.filter((request) => request.project === project) ?? [],
      ports: ports?.filter((port) => port.project === project) ?? [],
      terminals: terminals.filter((agent) => agent.project === project),
      waitingMoves: moves?.filter((move) => move.project === project && !move.outcome) ?? [],
      runs: runs?.filter((run) => run.project === project && run.status !== "pending") ?? [],
    }),
    [
      project,
      actions,
      columns,
      checks,
      agents,
      worktrees,
      landings,
      stages,
      entries,
      requests,
      runs,
      terminals,
      moves,
      ports,
    ],
  );
}

type Facts = ReturnType<typeof useBoardFacts>;

export const FactsContext = createContext<Facts | undefined>(undefined);

export const useFacts = () => useContext(FactsContext) as Facts;
