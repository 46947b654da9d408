import { lazy } from "react";
import { useHotkey } from "@/lib/hotkeys";
import { navigate } from "@/lib/route";
import { Loading, Panel, WhenLoaded } from "@/ui";
import type { LogViewProps } from "./RunLog";

export { useLive } from "./live";
export { LiveLine, RunRow, RunState } from "./RunRow";
export { useRestart } from "./restart";

const RunLog = lazy(() => import("./RunLog"));

/** A run's header, progress, chart and log. It fills its flex column. */
export function LogView(props: LogViewProps) {
  return (
    <WhenLoaded fallback={<Loading />}>
      <RunLog key={props.runId} {...props} />
    </WhenLoaded>
  );
}

export function LogDrawer({ runId }: { runId: string }) {
  const close = () => navigate({ run: undefined });
  useHotkey("escape", close, { label: "Close the log", group: "Log" });
  return (
    <Panel id="log" label="Log" side="bottom" defaultSize={300} minSize={140}>
      <LogView runId={runId} onClose={close} />
    </Panel>
  );
}
