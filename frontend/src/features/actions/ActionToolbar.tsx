import { Play } from "lucide-react";
import { useOp } from "@/api";
import { useProject } from "@/lib/project";
import { openLog } from "@/lib/route";
import { Button, Tooltip, VisibleText } from "@/ui";
import { usePressAction } from "./press";
import { workingShortcut } from "./shortcuts";

/** Buttons for the actions marked "toolbar". Those with card values need card. Shortcuts work on every screen. */
export function ActionToolbar({ card }: { card?: string }) {
  const project = useProject();
  const press = usePressAction();
  const open = useOp("app.status", {}).data?.open_runs ?? [];
  const all = useOp("actions.list", { project }).data?.actions ?? [];
  const entries = all.filter(({ action }) => action.toolbar);
  if (entries.length === 0) return null;
  return (
    <div role="toolbar" aria-label="Actions" className="flex min-w-0 gap-0.5 overflow-x-auto [scrollbar-width:none]">
      {entries.map((entry) => {
        const { action, uses_card } = entry;
        const run = open.find((run) => run.project === project && run.action === action.name);
        const joins = run && !uses_card && action.inputs.length === 0;
        return (
          <Tooltip
            key={action.name}
            keys={workingShortcut(entry, all)}
            content={action.unsupported || action.description || <VisibleText text={action.command} />}
          >
            <Button
              size="sm"
              variant="ghost"
              icon={Play}
              aria-label={joins ? `Show ${action.name}, running` : `Run ${action.name}`}
              className={joins ? "text-accent-fg! *:size-3 *:animate-pulse *:fill-current" : "*:size-3"}
              disabled={uses_card && !card}
              onClick={() =>
                joins ? openLog(run.run_id) : press(action.name, { card: uses_card ? card : undefined, showLog: true })
              }
            >
              {action.name}
            </Button>
          </Tooltip>
        );
      })}
    </div>
  );
}
