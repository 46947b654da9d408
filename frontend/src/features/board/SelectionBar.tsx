import { ListPlus, X } from "lucide-react";
import { type MouseEvent, useState } from "react";
import type { Card } from "@/api";
import { QueueDialog } from "@/features/queue";
import { useHotkey } from "@/lib/hotkeys";
import { getRoute } from "@/lib/route";
import { useStore } from "@/lib/store";
import { Button, IconButton, toast, WhenLoaded } from "@/ui";
import { useFacts } from "./context";
import { cursor } from "./cursor";
import { type Lane, locate } from "./lanes";
import { clearSelection, select, selected, selectUpTo, shownSelection, toggleSelected } from "./selection";

/** Makes a click on a card with Ctrl, Cmd or Shift held select it instead of opening it. */
export function selectOnClick(event: MouseEvent, lanes: Lane[]) {
  const key = (event.target as Element).closest("[data-handle]")?.closest<HTMLElement>("[data-card]")?.dataset.card;
  if (!key || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
  event.stopPropagation();
  if (event.shiftKey) selectUpTo(lanes, key);
  else toggleSelected(key);
}

/** The keys that select and queue cards, and the bar that shows while some are selected. */
export function SelectionBar({ lanes }: { lanes: Lane[] }) {
  const { project } = useFacts();
  const cards = shownSelection(lanes, useStore(selected));
  const [queueing, setQueueing] = useState<Card[]>();

  const atCursor = (act: (card: Card, lane: Lane) => void) => () => {
    const spot = locate(lanes, cursor.get());
    const lane = spot && lanes[spot.lane];
    const card = spot && lane?.cards[spot.row];
    if (lane && card) act(card, lane);
    else toast("Pick a card first, with the arrow keys or a click.", { error: true });
  };
  const toggle = atCursor(({ key }) => toggleSelected(key));
  const selectColumn = atCursor((_, lane) => select(lane.cards));
  const queue = cards.length > 0 ? () => setQueueing(cards) : atCursor((card) => setQueueing([card]));
  const group = "Queue";
  useHotkey("s", toggle, { label: "Select card", group });
  useHotkey("shift+s", selectColumn, { label: "Select its column", group });
  useHotkey("q", queue, { label: "Queue for an agent", group });
  // Escape closes an open card first.
  useHotkey("escape", clearSelection, {
    label: "Select nothing",
    group,
    enabled: cards.length > 0 && !getRoute().card,
  });

  return (
    <>
      {cards.length > 0 && (
        <section
          aria-label="Selection"
          className="absolute inset-x-0 bottom-4 z-10 mx-auto flex w-fit items-center gap-2 rounded-lg border border-line-strong bg-raised py-1.5 pr-1.5 pl-3 shadow-pop"
        >
          <span role="status" className="mr-1 tabular-nums">
            {cards.length} selected
          </span>
          <Button variant="primary" icon={ListPlus} keys="q" onClick={queue}>
            Queue for an agent
          </Button>
          <IconButton icon={X} label="Select nothing" keys="escape" onClick={clearSelection} />
        </section>
      )}
      {queueing && (
        <WhenLoaded>
          <QueueDialog
            project={project}
            cards={queueing}
            onClose={() => setQueueing(undefined)}
            onQueued={() => {
              setQueueing(undefined);
              clearSelection();
            }}
          />
        </WhenLoaded>
      )}
    </>
  );
}
