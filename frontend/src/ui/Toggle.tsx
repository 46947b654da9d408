import clsx from "clsx";
import { Check } from "lucide-react";
import { type ReactNode, useId } from "react";

interface Props {
  checked: boolean;
  onChange: (checked: boolean) => void;
  label: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
  disabled?: boolean;
  className?: string;
}

function Toggle({ checked, onChange, label, hideLabel, hint, disabled, className, kind }: Props & { kind?: "switch" }) {
  const id = useId();
  return (
    <div className={clsx("relative flex items-start gap-2", disabled && "opacity-50", className)}>
      <span className="relative flex h-5 shrink-0 items-center">
        <input
          id={id}
          type="checkbox"
          role={kind}
          {...{ checked, disabled }}
          aria-describedby={hint ? `${id}-hint` : undefined}
          onChange={(event) => onChange(event.target.checked)}
          className={clsx(
            "appearance-none transition-colors checked:border-accent checked:bg-accent focus-visible:outline-offset-1",
            kind ? "h-4 w-7 rounded-full bg-control" : "size-3.5 rounded-sm border border-control bg-surface",
          )}
        />
        {kind ? (
          <span
            className={clsx(
              "pointer-events-none absolute left-0.5 size-3 rounded-full bg-white transition-transform",
              checked && "translate-x-3",
            )}
          />
        ) : (
          checked && <Check strokeWidth={3} className="pointer-events-none absolute left-0.5 size-2.5 text-white" />
        )}
      </span>
      <div className={hideLabel ? "sr-only" : "min-w-0 flex-1"}>
        <label htmlFor={id} className="block select-none">
          {label}
        </label>
        {hint && (
          <p id={`${id}-hint`} className="text-faint text-sm">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}

export const Checkbox = (props: Props) => <Toggle {...props} />;
export const Switch = (props: Props) => <Toggle {...props} kind="switch" />;
