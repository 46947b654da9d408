import clsx from "clsx";
import { CircleSlash } from "lucide-react";
import type { Card } from "@/api";
import { blockedText, isBroken, unmet } from "./dependencies";

/** The line on a tile that says what holds the card up. */
export function BlockedMark({ card }: { card: Card }) {
  if (!card.blocked) return null;
  const broken = unmet(card).some(isBroken);
  return (
    <p className={clsx("mt-0.5 flex items-center gap-1 text-xs", broken ? "text-danger" : "text-muted")}>
      <CircleSlash className="size-3" />
      <span className="truncate">{blockedText(card)}</span>
    </p>
  );
}
