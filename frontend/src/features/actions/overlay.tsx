import { lazy } from "react";
import { type ActionEntry, useOp } from "@/api";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { getRoute } from "@/lib/route";
import { useStore } from "@/lib/store";
import { WhenLoaded } from "@/ui";
import { inputRequest, usePressAction } from "./press";
import { workingShortcut } from "./shortcuts";

const InputDialog = lazy(() => import("./InputDialog"));

function Shortcut({ entry: { action, uses_card } }: { entry: ActionEntry }) {
  const press = usePressAction();
  const run = (event?: KeyboardEvent) => {
    if (!event?.repeat) void press(action.name, { card: uses_card ? getRoute().card : undefined, showLog: true });
  };
  useHotkey(action.shortcut ?? [], run, { label: `Run ${action.name}`, group: "Actions", yields: true });
  return null;
}

export default function ActionOverlay() {
  const project = useProject();
  const entries = useOp("actions.list", project ? { project } : null).data?.actions ?? [];
  const request = useStore(inputRequest);
  return (
    <>
      {entries
        .filter((entry) => workingShortcut(entry, entries))
        .map((entry) => (
          <Shortcut key={entry.action.name} entry={entry} />
        ))}
      {request && (
        <WhenLoaded>
          <InputDialog key={request.action.name} {...request} />
        </WhenLoaded>
      )}
    </>
  );
}
