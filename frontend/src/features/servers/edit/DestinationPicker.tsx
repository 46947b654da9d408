import { useId } from "react";
import type { Destination } from "@/api";
import { destinationIds, destinations } from "../labels";

export function DestinationPicker({ value, onChange }: { value: Destination; onChange: (to: Destination) => void }) {
  const group = useId();
  return (
    <fieldset className="grid grid-cols-3 gap-2">
      <legend className="mb-1 font-medium text-muted text-sm">Save to</legend>
      {destinationIds.map((id) => (
        <label
          key={id}
          className="flex items-start gap-2 rounded-md border border-line-strong px-2.5 py-2 hover:bg-hover has-checked:border-accent-fg has-checked:bg-accent-soft"
        >
          <input
            type="radio"
            name={group}
            checked={id === value}
            onChange={() => onChange(id)}
            className="mt-[3px] size-3.5 shrink-0 appearance-none rounded-full border border-control bg-surface checked:border-4 checked:border-accent checked:bg-white focus-visible:outline-offset-1"
          />
          <span className="min-w-0">
            <span className="block font-medium">{destinations[id].title}</span>
            <span className="block text-muted text-xs">{destinations[id].hint}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
