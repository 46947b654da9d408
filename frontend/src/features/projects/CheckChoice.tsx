import { useState } from "react";
import type { FoundAction } from "@/api";
import { Badge, Checkbox, VisibleText } from "@/ui";
import { Choice, Unfold } from "./Choice";
import { OneTabStop } from "./OneTabStop";
import type { Selection } from "./selection";

/** The actions found in the build files. Whatever is ticked is in sight with its command, since adding it accepts it. */
export function CheckChoice({ actions, unfolded }: { actions: Selection<FoundAction>; unfolded: boolean }) {
  const [open, setOpen] = useState(unfolded);
  const { all, ticked } = actions;
  const others = all.filter((found) => !found.recommended).length;
  const shown = all.filter((found) => open || found.recommended || ticked.includes(found));
  if (all.length === 0) {
    return (
      <Choice title="Checks">
        <p className="text-muted">No new ones were found. You can write your own on the Actions screen.</p>
        <p className="text-faint text-sm">
          Runboard looks in package.json, a Taskfile, Makefile or justfile, go.mod, Cargo.toml and pyproject.toml.
        </p>
      </Choice>
    );
  }
  return (
    <Choice title="Checks">
      <div className="flex items-start gap-2">
        <p className="flex-1">Buttons on your cards, and tools for your agents.</p>
        {others > 0 && (
          <Unfold open={open} onChange={setOpen}>
            {others} more
          </Unfold>
        )}
      </div>
      {/* A long list scrolls, so that the other choices are in sight when they are agreed to. */}
      <OneTabStop label="Actions to add" className="relative -mx-1 max-h-[25vh] overflow-y-auto px-1">
        {shown.map((found) => (
          <Checkbox
            key={found.action.name}
            className="py-0.5"
            checked={ticked.includes(found)}
            onChange={(on) => actions.set([found], on)}
            label={
              <span title={found.action.description} className="flex items-baseline gap-3">
                <span className="wrap-anywhere w-28 shrink-0">{found.action.name}</span>
                <code className="wrap-anywhere flex-1 text-muted text-sm">
                  <VisibleText text={found.action.command} />
                </code>
                {found.action.service && <Badge>Service</Badge>}
                <span className="max-w-40 truncate text-faint text-sm">{found.source}</span>
              </span>
            }
          />
        ))}
      </OneTabStop>
    </Choice>
  );
}
