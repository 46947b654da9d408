import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type KeyboardEventHandler, type ReactNode, useState } from "react";
import { createStore, useStore } from "@/lib/store";
import { Button } from "./Button";

const widths = { sm: "max-w-[420px]", md: "max-w-[560px]", lg: "max-w-[700px]", xl: "max-w-[920px]" };

interface Props {
  title: ReactNode;
  description?: ReactNode;
  /** A dialog is open for as long as it is rendered. */
  onClose: () => void;
  size?: keyof typeof widths;
  /** Sits beside the close button. */
  aside?: ReactNode;
  footer?: ReactNode;
  /** Makes the body and footer a form, which Ctrl/Cmd-Enter also submits. */
  onSubmit?: () => void;
  onKeyDown?: KeyboardEventHandler;
  /** By default the first field takes the focus; "dialog" gives it to the body, so that keys scroll it. */
  focus?: "field" | "dialog";
  children?: ReactNode;
}

/** What has the focus, or the button of the menu that has it, since that menu is about to close. */
function findOpener(): Element | null {
  const trigger = document.activeElement?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return trigger ? document.getElementById(trigger) : document.activeElement;
}

export function Dialog(props: Props) {
  const { title, description, onClose, size = "md", aside, footer, onSubmit, onKeyDown, focus, children } = props;
  const [opener] = useState(findOpener);
  const Body = onSubmit ? "form" : "div";
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay
          data-modal
          className="fixed inset-0 z-40 flex animate-appear items-start justify-center bg-scrim px-4 pt-[min(12vh,max(16px,25vh-130px))] pb-4"
        >
          <Radix.Content
            {...(!description && { "aria-describedby": undefined })}
            className={clsx("flex max-h-full w-full flex-col rounded-xl border bg-raised shadow-pop", widths[size])}
            // A stray click must not throw away a half-filled form.
            onInteractOutside={(event) => (onSubmit || focus === "dialog") && event.preventDefault()}
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              const content = event.currentTarget as HTMLElement;
              const find = (selector: string) => content.querySelector<HTMLElement>(selector);
              const field = find("[data-autofocus]") ?? find("input:enabled:not([type=checkbox]), textarea, select");
              ((focus === "dialog" ? find("[data-body]") : field) ?? content).focus();
            }}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
            }}
            onKeyDown={(event) => {
              onKeyDown?.(event);
              if (!onSubmit || event.defaultPrevented || event.key !== "Enter") return;
              if (!event.ctrlKey && !event.metaKey) return;
              event.preventDefault();
              event.currentTarget.querySelector("form")?.requestSubmit();
            }}
          >
            <div className="flex items-start gap-2 px-5 pt-4 pb-3">
              <div className="min-w-0 flex-1">
                <Radix.Title className="wrap-anywhere font-semibold text-lg">{title}</Radix.Title>
                {description && (
                  <Radix.Description asChild>
                    <div className="mt-0.5 text-muted">{description}</div>
                  </Radix.Description>
                )}
              </div>
              {aside}
              <Radix.Close asChild>
                <Button variant="ghost" size="sm" icon={X} aria-label="Close" className="-mr-2 w-6 px-0!" />
              </Radix.Close>
            </div>
            <Body
              className="flex min-h-0 flex-col"
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                onSubmit?.();
              }}
            >
              {children && (
                <div
                  data-body
                  tabIndex={focus === "dialog" ? 0 : undefined}
                  className="flex flex-col gap-4 overflow-y-auto outline-none px-5 pt-1 pb-5 *:shrink-0"
                >
                  {children}
                </div>
              )}
              {footer && <div className="flex items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
            </Body>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface Question {
  title: string;
  message?: ReactNode;
  /** The word on the confirming button. */
  action: string;
  danger?: boolean;
}

const asked = createStore<(Question & { answer: (yes: boolean) => void }) | undefined>(undefined);

/** Asks the owner, and resolves to whether they agreed. */
export function confirm(question: Question): Promise<boolean> {
  asked.get()?.answer(false);
  return new Promise((answer) => asked.set({ ...question, answer }));
}

export function ConfirmHost() {
  const question = useStore(asked);
  if (!question) return null;
  const answer = (yes: boolean) => {
    asked.set(undefined);
    question.answer(yes);
  };
  return (
    <Dialog
      size="sm"
      title={question.title}
      description={question.message}
      onClose={() => answer(false)}
      footer={
        <>
          <Button data-autofocus onClick={() => answer(false)}>
            Cancel
          </Button>
          <Button variant={question.danger ? "danger" : "primary"} onClick={() => answer(true)}>
            {question.action}
          </Button>
        </>
      }
    />
  );
}
