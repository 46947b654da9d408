import { Ban, Copy, Ellipsis, Hand, Pencil, Play, Plus, Sparkles, Trash2, Zap } from "lucide-react";
import { useState } from "react";
import { type Action, type ActionEntry, call, useOp, useOpMutation } from "@/api";
import { offerSetup } from "@/features/projects";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { navigate } from "@/lib/route";
import { Badge, Button, EmptyState, IconButton, Kbd, Loading, Menu, MenuItem, Toolbar, toast, VisibleText } from "@/ui";
import { ActionDialog } from "./ActionDialog";
import { DurationPlot } from "./DurationPlot";
import { usePressAction } from "./press";
import { listedShortcutFault } from "./shortcuts";

interface Editing {
  action: Action;
  replace?: string;
}

const blank: Action = { name: "", kind: "command", command: "", description: "", inputs: [] };

function ActionRow({ entry, onEdit }: { entry: ActionEntry; onEdit: (editing: Editing) => void }) {
  const { action, accepted, uses_card, recent } = entry;
  const { name } = action;
  const project = useProject();
  const press = usePressAction();
  const remove = useOpMutation("actions.delete", {
    // Saving accepts an action, so Undo is offered only for one that was accepted.
    onSuccess: () =>
      toast(`Deleted the action ${name}.`, {
        undo: accepted ? () => call("actions.save", { project, action }) : undefined,
      }),
  });
  const fault = listedShortcutFault(entry, useOp("actions.list", { project }).data?.actions ?? []);
  const edit = () => onEdit({ action, replace: name });
  return (
    <li
      aria-label={name}
      className="flex h-14 items-center gap-3 border-line/60 border-b px-4 hover:bg-sunken dark:hover:bg-raised"
    >
      <IconButton
        icon={Play}
        variant="secondary"
        label={`Run ${name}`}
        disabled={uses_card || !!action.unsupported}
        onClick={() => press(name, { showLog: true })}
      />
      <button type="button" aria-label={`Edit ${name}`} onClick={edit} className="min-w-0 flex-1 rounded text-left">
        <span className="flex items-center gap-2">
          <span className="max-w-72 shrink-0 truncate font-medium">{name}</span>
          {action.service && <Badge>Service</Badge>}
          {action.outside && <Badge>Outside</Badge>}
          {action.toolbar && <Badge>Toolbar</Badge>}
          {uses_card && <Badge>Runs from a card</Badge>}
          {action.unsupported && <Badge icon={Ban}>Unsupported</Badge>}
          <span className="truncate text-muted">{action.unsupported || action.description}</span>
        </span>
        <code className="block truncate text-faint text-sm">
          <VisibleText
            text={action.kind === "mcp" ? `${action.server} › ${action.tool}` : action.command.slice(0, 400)}
          />
        </code>
      </button>
      {!accepted && !action.unsupported && (
        <Button size="sm" variant="needs" icon={Hand} onClick={() => navigate({ screen: "review" })}>
          Not accepted
        </Button>
      )}
      {fault ? (
        <span className="max-w-56 text-danger text-sm">Shortcut off: {fault}</span>
      ) : (
        <span className="flex text-faint">{action.shortcut && <Kbd keys={action.shortcut} />}</span>
      )}
      <DurationPlot points={recent} />
      <Menu
        align="end"
        trigger={<Button variant="ghost" icon={Ellipsis} aria-label={`More for ${name}`} className="w-7 px-0!" />}
      >
        <MenuItem icon={Pencil} onSelect={edit}>
          Edit…
        </MenuItem>
        <MenuItem icon={Copy} onSelect={() => onEdit({ action: { ...action, name: `${name}-copy`, shortcut: "" } })}>
          Duplicate…
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => remove.mutate({ project, name })}>
          Delete
        </MenuItem>
      </Menu>
    </li>
  );
}

export default function ActionsScreen() {
  const project = useProject();
  const { data, error } = useOp("actions.list", { project });
  const [editing, setEditing] = useState<Editing>();
  const add = () => setEditing({ action: blank });
  useHotkey("c", add, { label: "New action", group: "Actions" });
  const find = (
    <Button icon={Sparkles} onClick={() => offerSetup(project, "lists")}>
      Find actions…
    </Button>
  );
  return (
    <>
      <Toolbar>
        <p className="flex-1 truncate text-faint text-sm">
          Named commands for cards, the toolbar and agents. Kept in .agent/actions.json.
        </p>
        {!!data?.actions.length && find}
        <Button variant="primary" icon={Plus} keys="c" onClick={add}>
          New action
        </Button>
      </Toolbar>
      {!data ? (
        <Loading error={error} />
      ) : data.actions.length === 0 ? (
        <EmptyState icon={Zap} title="No actions yet" actions={find}>
          An action is a command with a name, such as “test”. Runboard can find them in your build files.
        </EmptyState>
      ) : (
        <ul aria-label="Actions" className="min-h-0 flex-1 overflow-y-auto">
          {data.actions.map((entry) => (
            <ActionRow key={entry.action.name} entry={entry} onEdit={setEditing} />
          ))}
        </ul>
      )}
      {editing && <ActionDialog {...editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
