import { useId } from "react";
import { Select } from "@/ui";

const usual = [1, 2, 3, 4, 6, 8, 12, 16];

/** How many of the project's queued cards are worked on at once. */
export function SlotsField({ value, onChange }: { value: number; onChange: (slots: number) => void }) {
  const id = useId();
  const choices = [...new Set([...usual, value])].sort((a, b) => a - b);
  return (
    <div className="flex items-center justify-between gap-3">
      <label htmlFor={id}>Cards worked on at once</label>
      <div className="w-20">
        <Select id={id} value={value} onChange={(event) => onChange(Number(event.target.value))}>
          {choices.map((slots) => (
            <option key={slots}>{slots}</option>
          ))}
        </Select>
      </div>
    </div>
  );
}
