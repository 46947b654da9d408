import type { Card } from "@/api";
import { CardActivity } from "./CardActivity";
import { Chip } from "./Chip";
import { chipsOf } from "./checks";
import { useFacts } from "./context";

/** A card's checks in one strip, with whatever is running for it. */
export function CardChecks({ card }: { card: Card }) {
  const { board, known } = useFacts();
  const required = board.columns.flatMap(({ requires }) => requires ?? []);
  const actions = [...new Set([...chipsOf(board, card, known), ...required])];
  return (
    <section aria-label="Checks of the card" className="max-h-32 shrink-0 overflow-y-auto border-t px-3 py-2">
      <div className="flex flex-wrap items-center gap-1">
        <span className="mr-1 text-muted text-sm">{actions.length > 0 ? "Checks" : "This card has no checks."}</span>
        {actions.map((action) => (
          <Chip key={action} card={card} action={action} />
        ))}
      </div>
      <CardActivity card={card} />
    </section>
  );
}
