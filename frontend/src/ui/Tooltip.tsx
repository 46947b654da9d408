import { Popper } from "radix-ui/internal";
import {
  cloneElement,
  type HTMLAttributes,
  type ReactElement,
  type ReactNode,
  useEffect,
  useId,
  useMemo,
  useState,
} from "react";
import { createPortal } from "react-dom";
import { Kbd } from "./Kbd";

const HOVER_MS = 450;

interface Props {
  content: ReactNode;
  keys?: string;
  side?: "top" | "right" | "bottom" | "left";
  children: ReactElement<HTMLAttributes<HTMLElement>>;
}

interface Target {
  anchor: HTMLElement;
  delay: number;
}

/** A board holds hundreds of these, so until it is pointed at, one is no more than its child's handlers. */
export function Tooltip({ children, ...bubble }: Props) {
  const [target, setTarget] = useState<Target>();
  const id = useId();
  const own = children.props;
  const shown = bubble.content ? target : undefined;
  return (
    <>
      {cloneElement(children, {
        ...(shown && { "aria-describedby": id }),
        onPointerEnter: (event) => {
          own.onPointerEnter?.(event);
          if (event.pointerType !== "touch") setTarget({ anchor: event.currentTarget, delay: HOVER_MS });
        },
        onPointerLeave: (event) => {
          own.onPointerLeave?.(event);
          setTarget(undefined);
        },
        onFocus: (event) => {
          own.onFocus?.(event);
          // Only for the keyboard, and not for focus that returns from a dialog, which has no related target.
          const { currentTarget: anchor, relatedTarget } = event;
          if (relatedTarget && anchor.matches(":focus-visible")) setTarget({ anchor, delay: 0 });
        },
        onBlur: (event) => {
          own.onBlur?.(event);
          setTarget(undefined);
        },
      })}
      {shown && <Bubble {...bubble} {...shown} id={id} onClose={setTarget} />}
    </>
  );
}

type BubbleProps = Omit<Props, "children"> & Target & { id: string; onClose: (none: undefined) => void };

function Bubble({ content, keys, side = "bottom", anchor, delay, id, onClose }: BubbleProps) {
  const [due, setDue] = useState(false);
  const virtualRef = useMemo(() => ({ current: anchor }), [anchor]);
  useEffect(() => {
    const timer = setTimeout(setDue, delay, true);
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, () => onClose(undefined), options);
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, [delay, onClose]);
  if (!due) return null;
  return createPortal(
    <Popper.Root>
      <Popper.Anchor virtualRef={virtualRef} />
      <Popper.Content
        {...{ id, side }}
        role="tooltip"
        sideOffset={6}
        collisionPadding={8}
        className="wrap-anywhere pointer-events-none z-50 flex max-w-sm items-center gap-2 rounded-md border bg-raised px-2 py-1 text-sm shadow-pop"
      >
        <div>{content}</div>
        {keys && <Kbd keys={keys} />}
      </Popper.Content>
    </Popper.Root>,
    document.body,
  );
}
