import clsx from "clsx";
import { ChevronDown, Search } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, useContext, useId } from "react";

const FieldContext = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>({});

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  children: ReactNode;
}

/** Labels the one Input, Textarea or Select inside it. */
export function Field({ label, hint, error, className, children }: FieldProps) {
  const id = useId();
  const note = error || hint;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="font-medium text-muted text-sm">
        {label}
      </label>
      <FieldContext value={{ id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": !!error }}>
        {children}
      </FieldContext>
      {note && (
        <p id={`${id}-note`} className={clsx("text-sm", error ? "text-danger" : "text-faint")}>
          {note}
        </p>
      )}
    </div>
  );
}

const control =
  "min-w-0 rounded-md border border-line-strong bg-surface px-2 text-fg disabled:opacity-50 aria-invalid:border-danger";

/** Code is set in mono, and never corrected by the system. */
type Mono = { mono?: boolean };
const verbatim = { spellCheck: false, autoCapitalize: "off", autoCorrect: "off" };

export function Input({ mono, className, ...rest }: ComponentProps<"input"> & Mono) {
  return (
    <input
      autoComplete="off"
      {...useContext(FieldContext)}
      {...(mono && verbatim)}
      className={clsx(control, "h-7", mono && "font-mono text-sm", className)}
      {...rest}
    />
  );
}

export function Textarea({ mono, className, ...rest }: ComponentProps<"textarea"> & Mono) {
  return (
    <textarea
      rows={3}
      {...useContext(FieldContext)}
      {...(mono && verbatim)}
      className={clsx(control, "resize-y py-1", mono && "font-mono text-sm", className)}
      {...rest}
    />
  );
}

export function SearchInput({ label, className, ...rest }: ComponentProps<"input"> & { label: string }) {
  return (
    <div className={clsx("relative flex min-w-0 items-center", className)}>
      <Search className="pointer-events-none absolute left-2 text-faint" />
      <Input role="searchbox" aria-label={label} placeholder={label} className="w-full pl-7" {...verbatim} {...rest} />
    </div>
  );
}

/** A native select; its children are options. */
export function Select({ className, ...rest }: ComponentProps<"select">) {
  return (
    <div className={clsx("relative flex min-w-0 items-center", className)}>
      <select {...useContext(FieldContext)} className={clsx(control, "h-7 w-full appearance-none pr-7")} {...rest} />
      <ChevronDown className="pointer-events-none absolute right-2 text-faint" />
    </div>
  );
}
