// The pieces from which a card's properties are made.
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { toastError } from "@/ui";
import { leaveField } from "./Title";

export function Row({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="whitespace-nowrap text-faint text-sm leading-7">{name}</dt>
      <dd className="flex min-h-7 min-w-0 flex-wrap items-center gap-x-1">{children}</dd>
    </>
  );
}

interface AdderProps {
  label: string;
  placeholder: string;
  suggestions: string[];
  /** Gives the words that show beside a suggestion. */
  describe?: (suggestion: string) => string | undefined;
  onAdd: (text: string) => Promise<unknown>;
}

/** A bare field that hands over its text on Enter, or when it is left. */
export function Adder({ label, placeholder, suggestions, describe, onAdd }: AdderProps) {
  const list = useId();
  const [text, setText] = useState("");
  const add = () => {
    setText("");
    if (!text.trim()) return;
    onAdd(text.trim()).catch((error) => {
      setText(text);
      toastError(error);
    });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") add();
    if (event.key !== "Escape") return;
    event.preventDefault();
    if (text) setText("");
    else leaveField(event.currentTarget);
  };
  return (
    <>
      <input
        {...{ list, placeholder, onKeyDown }}
        aria-label={label}
        autoComplete="off"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onBlur={add}
        className="h-7 w-24 flex-1 rounded-md px-1.5 first:-ml-1.5 hover:bg-hover [&::-webkit-calendar-picker-indicator]:hidden! [&::-webkit-list-button]:hidden!"
      />
      <datalist id={list}>
        {suggestions.slice(0, 200).map((name) => (
          <option key={name} value={name} label={describe?.(name)} />
        ))}
      </datalist>
    </>
  );
}
