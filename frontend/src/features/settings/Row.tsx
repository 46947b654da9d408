import { type ComponentProps, type ReactNode, useState } from "react";
import { Input } from "@/ui";

export const Rows = ({ children }: { children: ReactNode }) => (
  <div className="divide-y rounded-lg border">{children}</div>
);

export function Row({ title, hint, children }: { title: string; hint?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex min-h-12 items-center gap-4 px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <p className="font-medium">{title}</p>
        {hint && <p className="wrap-anywhere text-muted text-sm">{hint}</p>}
      </div>
      <div className="flex shrink-0 items-center gap-2">{children}</div>
    </div>
  );
}

type SavingProps = ComponentProps<typeof Input> & { value: string; onSave: (value: string) => void };

/** Saves on Enter, or when the focus leaves. Escape takes the edit back. */
export function SavingInput({ value, onSave, ...rest }: SavingProps) {
  const [typed, setTyped] = useState<string>();
  const commit = (input: HTMLInputElement) => {
    if (typed === undefined || !input.reportValidity()) return;
    if (typed !== value) onSave(typed);
    setTyped(undefined);
  };
  return (
    <Input
      {...rest}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={(event) => commit(event.currentTarget)}
      onKeyDown={(event) => {
        if (event.key === "Enter") commit(event.currentTarget);
        if (event.key === "Escape") setTyped(undefined);
      }}
    />
  );
}
