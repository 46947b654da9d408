import type { Card } from "@/api";
import { plural } from "@/lib/format";
import { Button, Dialog } from "@/ui";
import { type Intent, moveCard, type Refusal, refusal } from "./moves";

/** Asks before a card's position is bought with changes to many files. */
export function RenumberDialog({ refused, card }: { refused: Refusal; card: Card }) {
  const { outcome, ...intent } = refused;
  const files = plural(outcome.files ?? 0, "file");
  const entering = card.column !== intent.column;
  const close = () => refusal.set(undefined);
  const move = (choice: Partial<Intent>) => {
    close();
    void moveCard({ ...intent, ...choice });
  };
  return (
    <Dialog
      title={`Change ${files}?`}
      description={`To hold “${card.title}” in that position, other cards in ${intent.column} need new order numbers in their files.`}
      onClose={close}
      footer={
        <>
          <Button data-autofocus={entering ? undefined : true} onClick={close}>
            Cancel
          </Button>
          <Button onClick={() => move({ renumber: true })}>Change {files}</Button>
          {entering && (
            <Button data-autofocus variant="primary" onClick={() => move({ roughly: true })}>
              Move to any position
            </Button>
          )}
        </>
      }
    />
  );
}
