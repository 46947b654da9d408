import { Play, ShieldOff } from "lucide-react";
import type { Card } from "@/api";
import { usePressAction } from "@/features/actions";
import { Badge, Button, Dialog } from "@/ui";
import { looks } from "./Chip";
import { inWords, standingOf } from "./checks";
import { moveCard, type Refusal, refusal, runThenMove } from "./moves";

/** Says why a column refused a card, and offers the two ways on. */
export function RefusalDialog({ refused, card }: { refused: Refusal; card: Card }) {
  const { outcome, ...intent } = refused;
  const { missing, full, reason } = outcome;
  const press = usePressAction();
  const close = () => refusal.set(undefined);
  const runnable = missing.length > 0 && !full;
  const override = () => {
    close();
    void moveCard(intent, { override: true });
  };
  const run = () => {
    close();
    void runThenMove(refused, (action) => press(action, { card: card.key }));
  };
  return (
    <Dialog
      title={full ? `${intent.column} is full` : `Not ready for ${intent.column}`}
      description={runnable ? `“${card.title}” needs a pass of these checks on the code as it is now.` : reason}
      onClose={close}
      footer={
        <>
          <Button variant="ghost" icon={ShieldOff} className="-ml-2.5" onClick={override}>
            Override
          </Button>
          <span className="flex-1 text-faint text-sm">Recorded on the card</span>
          <Button data-autofocus={runnable ? undefined : true} onClick={close}>
            Cancel
          </Button>
          {runnable && (
            <Button data-autofocus variant="primary" icon={Play} onClick={run}>
              Run them and move
            </Button>
          )}
        </>
      }
    >
      {missing.length > 0 && (
        <ul aria-label="Missing checks" className="divide-y rounded-lg border">
          {missing.map((check) => (
            <li key={check.action} className="flex items-start gap-3 px-3 py-2">
              <span className="max-w-40 shrink-0 truncate font-medium">{check.action}</span>
              <span className="wrap-anywhere flex-1 text-muted">
                {(check.state !== "never" || check.reason) && inWords(check)}
              </span>
              <Badge tone={check.state === "failed" ? "danger" : "neutral"} icon={looks[standingOf(check)].icon}>
                {looks[standingOf(check)].word}
              </Badge>
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
