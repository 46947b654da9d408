import { CircleAlert, CircleCheck, X } from "lucide-react";
import { DismissableLayer } from "radix-ui/internal";
import { useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { useHotkey } from "@/lib/hotkeys";
import { createStore, useStore } from "@/lib/store";
import { Button } from "./Button";

interface Options {
  /** Adds an Undo button, which Ctrl/Cmd-Z also presses. */
  undo?: () => unknown;
  action?: { label: string; run: () => unknown };
  error?: boolean;
}

type Entry = Options & { id: number; message: string };

const toasts = createStore<Entry[]>([]);
let lastId = 0;

export function toast(message: string, options: Options = {}) {
  const others = toasts.get().filter((other) => other.undo || other.message !== message);
  toasts.set([...others.slice(-3), { ...options, message, id: ++lastId }]);
}

export function toastError(error: unknown) {
  toast(error instanceof Error ? error.message : String(error), { error: true });
}

const dismiss = (id: number) => toasts.set(toasts.get().filter((entry) => entry.id !== id));

function Toast({ id, message, undo, action = undo && { label: "Undo", run: undo }, error }: Entry) {
  const [held, setHeld] = useState(false);
  const lasts = action || error ? 10_000 : 4000;
  useEffect(() => {
    if (held) return;
    const timer = setTimeout(dismiss, lasts, id);
    return () => clearTimeout(timer);
  }, [id, lasts, held]);
  const act = () => {
    dismiss(id);
    Promise.resolve(action?.run()).catch(toastError);
  };
  useHotkey("mod+z", act, { enabled: !!undo });
  return (
    <div
      role={error ? "alert" : "status"}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      className="pointer-events-auto flex animate-appear items-start gap-2 rounded-lg border bg-raised py-2 pr-2 pl-3 shadow-pop"
    >
      {error ? <CircleAlert className="mt-[5px] text-danger" /> : <CircleCheck className="mt-[5px] text-ok" />}
      <p className="wrap-anywhere line-clamp-6 flex-1 pt-0.5">{message}</p>
      {action && (
        <Button size="sm" onClick={act}>
          {action.label}
        </Button>
      )}
      <Button size="sm" variant="ghost" icon={X} aria-label="Dismiss" onClick={() => dismiss(id)} />
    </div>
  );
}

export function ToastHost() {
  const entries = useStore(toasts);
  // As a branch, a click on a toast does not count as a click outside an open dialog.
  // Over a dialog they move to the top, so that they cannot cover its buttons.
  return createPortal(
    <DismissableLayer.Branch
      role="region"
      aria-label="Notifications"
      aria-live="polite"
      className="pointer-events-none fixed inset-x-0 bottom-10 mx-auto z-50 flex w-96 flex-col gap-2 [body:has(>[data-modal])>&]:top-2 [body:has(>[data-modal])>&]:bottom-auto"
    >
      {entries.map((entry) => (
        <Toast key={entry.id} {...entry} />
      ))}
    </DismissableLayer.Branch>,
    document.body,
  );
}
