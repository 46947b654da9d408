import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Kbd } from "./Kbd";
import { Tooltip } from "./Tooltip";

const variants = {
  primary: "bg-accent text-white enabled:hover:bg-accent-hover focus-visible:outline-offset-1",
  secondary: "border border-line-strong bg-raised shadow-card enabled:hover:bg-hover",
  ghost: "text-muted enabled:hover:bg-hover enabled:hover:text-fg aria-pressed:bg-active aria-pressed:text-fg",
  danger: "border border-line-strong bg-raised text-danger shadow-card enabled:hover:bg-danger-soft",
  needs: "bg-needs-soft text-needs enabled:hover:brightness-95 dark:enabled:hover:brightness-125",
};

const base =
  "inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition disabled:opacity-50 aria-disabled:opacity-50";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  size?: "sm" | "md";
  icon?: LucideIcon;
  /** Shows a spinner and ignores presses, but keeps the focus. */
  busy?: boolean;
  /** A key hint. Binding it is up to the caller. */
  keys?: string;
}

export function Button(props: ButtonProps) {
  const { variant = "secondary", size = "md", icon: Icon, busy, keys, className, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      aria-busy={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={clsx(base, variants[variant], size === "sm" ? "h-6 px-2 text-sm" : "h-7 px-2.5", className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
      {keys && <Kbd keys={keys} hint />}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton(props: IconButtonProps) {
  const { variant = "ghost", size = "md", icon: Icon, label, busy, keys, className, onClick, ...rest } = props;
  return (
    <Tooltip content={label} keys={keys}>
      <button
        type="button"
        aria-label={label}
        aria-busy={busy}
        onClick={busy ? undefined : onClick}
        className={clsx(base, variants[variant], size === "sm" ? "size-6" : "size-7", className)}
        {...rest}
      >
        {busy ? <LoaderCircle className="animate-spin" /> : <Icon />}
      </button>
    </Tooltip>
  );
}
