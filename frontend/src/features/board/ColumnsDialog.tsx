import { ArrowDown, ArrowUp, ChevronDown, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Column, useOpMutation } from "@/api";
import { plural } from "@/lib/format";
import { Button, Callout, Dialog, ErrorNote, IconButton, Input } from "@/ui";
import { useFacts } from "./context";
import type { Lane } from "./lanes";
import { Picker, toggled } from "./Picker";

interface Row {
  id: string;
  /** The name that it has on the board; a new column has none. */
  was?: string;
  name: string;
  limit: string;
  requires: string[];
}

let lastID = 0;
const blankRow = (): Row => ({ id: `new ${++lastID}`, name: "", limit: "", requires: [] });
const rowOf = ({ name, limit, requires = [] }: Column): Row => {
  return { id: `old ${name}`, was: name, name, limit: limit ? String(limit) : "", requires };
};

function ActionPicker(props: {
  label: string;
  options: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}) {
  const { label, options, chosen, onChange } = props;
  return (
    <Picker
      options={options}
      chosen={chosen}
      empty="This project has no actions yet"
      onToggle={(name) => onChange(toggled(chosen, name))}
      trigger={
        <Button aria-label={label} className="min-w-0 font-normal">
          <span className={`flex-1 truncate text-left ${chosen.length > 0 ? "" : "text-faint"}`}>
            {chosen.join(", ") || "None"}
          </span>
          <ChevronDown className="text-faint" />
        </Button>
      }
    />
  );
}

const grid = "grid grid-cols-[1fr_72px_1fr_84px] items-center gap-2";

export function ColumnsDialog({ lanes, adding, onClose }: { lanes: Lane[]; adding: boolean; onClose: () => void }) {
  const { project, board, known, entries } = useFacts();
  // A service never ends, so it could never pass.
  const passable = entries.flatMap(({ action }) => (action.service || action.unsupported ? [] : action.name));
  const [began] = useState(board);
  const [actions, setActions] = useState(board.actions);
  const [rows, setRows] = useState(() => [
    ...board.columns.filter(({ unlisted }) => !unlisted).map(rowOf),
    ...(adding ? [blankRow()] : []),
  ]);
  // The dialog focuses the row that it opens with; a row added later takes the focus itself.
  const [first] = useState(rows.at(-1)?.id);
  const save = useOpMutation("board.saveColumns", { quiet: true, onSuccess: onClose });
  const unlisted = board.columns.filter((column) => column.unlisted && !rows.some(({ was }) => was === column.name));
  const outdated = save.isIdle && (began.columns !== board.columns || began.actions !== board.actions);

  const submit = () => {
    const kept = rows.filter(({ was, name }) => was || name.trim());
    save.mutate({
      project,
      actions,
      columns: kept.map(({ name, limit, requires }) => ({ name, limit: Number(limit), requires })),
      renamed: Object.fromEntries(kept.flatMap(({ was, name }) => (was && was !== name ? [[was, name]] : []))),
    });
  };

  return (
    <Dialog
      size="lg"
      title="Columns"
      description="A column can limit its cards and require passing checks. Agents are held to both."
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-2">
        <div aria-hidden className={`${grid} font-medium text-muted text-sm`}>
          <span>Name</span>
          <span>Limit</span>
          <span>Requires</span>
        </div>
        {rows.map((row, at) => {
          const change = (fields: Partial<Row>) => setRows(rows.with(at, { ...row, ...fields }));
          const shift = (by: number) => rows[at + by] && setRows(rows.toSpliced(at, 1).toSpliced(at + by, 0, row));
          const held = lanes.find(({ column }) => column.name === row.was)?.total ?? 0;
          return (
            <fieldset key={row.id} aria-label={row.was ?? "New column"} className={grid}>
              <Input
                aria-label="Name"
                required={!!row.was}
                autoFocus={!row.was && row.id !== first}
                data-autofocus={!row.was || undefined}
                value={row.name}
                onChange={(event) => change({ name: event.target.value })}
              />
              <Input
                aria-label="Limit"
                type="number"
                min={1}
                placeholder="None"
                value={row.limit}
                onChange={(event) => change({ limit: event.target.value })}
              />
              <ActionPicker
                label="Requires"
                options={passable}
                chosen={row.requires}
                onChange={(requires) => change({ requires })}
              />
              <div className="flex *:aria-disabled:opacity-40">
                <IconButton icon={ArrowUp} label="Move earlier" aria-disabled={at === 0} onClick={() => shift(-1)} />
                <IconButton
                  icon={ArrowDown}
                  label="Move later"
                  aria-disabled={!rows[at + 1]}
                  onClick={() => shift(1)}
                />
                <IconButton
                  icon={Trash2}
                  label={held > 0 ? `To remove it, first move its ${plural(held, "card")}` : "Remove"}
                  aria-disabled={held > 0}
                  onClick={() => held === 0 && setRows(rows.toSpliced(at, 1))}
                />
              </div>
            </fieldset>
          );
        })}
        <div className="flex flex-wrap gap-1">
          <Button variant="ghost" icon={Plus} onClick={() => setRows([...rows, blankRow()])}>
            Add column
          </Button>
          {unlisted.map((column) => (
            <Button key={column.name} variant="ghost" icon={Plus} onClick={() => setRows([...rows, rowOf(column)])}>
              List “{column.name}”
            </Button>
          ))}
        </div>
      </div>
      <div className="grid grid-cols-[1fr_240px] items-center gap-2 border-t pt-4">
        <div>
          <p className="font-medium">Actions on every card</p>
          <p className="text-faint text-sm">Each is a chip that runs it. A card with none shows “test”.</p>
        </div>
        <ActionPicker label="Actions on every card" options={known} chosen={actions} onChange={setActions} />
      </div>
      {outdated && <Callout>The columns changed outside while this was open. Saving replaces that change.</Callout>}
      <ErrorNote error={save.error} />
    </Dialog>
  );
}
