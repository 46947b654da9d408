import { keyCaps } from "@/lib/keys";

/** Prints "mod+k" or "g r" as key caps. Inside a control, set hint to keep them out of its name. */
export function Kbd({ keys, hint }: { keys: string; hint?: boolean }) {
  return (
    <span className="inline-flex shrink-0 gap-0.5" aria-hidden={hint}>
      {keyCaps(keys).map((cap) => (
        <kbd
          key={cap}
          className="inline-flex h-4 min-w-4 items-center justify-center rounded-sm border border-current/25 px-1 font-normal font-sans text-[10px] leading-none"
        >
          {cap}
        </kbd>
      ))}
    </span>
  );
}
