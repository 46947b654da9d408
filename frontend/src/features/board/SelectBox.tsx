import clsx from "clsx";
import { Check } from "lucide-react";
import type { Card } from "@/api";
import { usePart } from "@/lib/store";
import { selected, toggleSelected } from "./selection";

/** A card's checkbox. It shows under the pointer, and on all cards while any is selected. The keyboard has S instead. */
export function SelectBox({ card, checked }: { card: Card; checked: boolean }) {
  const selecting = usePart(selected, (keys) => keys.size > 0);
  return (
    <label
      className={clsx(
        "relative z-1 -m-1.5 shrink-0 items-center p-1.5",
        selecting ? "flex" : "hidden group-hover:flex",
      )}
    >
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label={`Select ${card.id}`}
        checked={checked}
        onChange={() => toggleSelected(card.key)}
        className="size-3.5 appearance-none rounded-sm border border-control bg-surface checked:border-accent checked:bg-accent"
      />
      {checked && <Check strokeWidth={3} className="pointer-events-none absolute left-2 size-2.5 text-white" />}
    </label>
  );
}
