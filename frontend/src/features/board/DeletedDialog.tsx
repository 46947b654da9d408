import { Trash2, Undo2 } from "lucide-react";
import { useRef, useState } from "react";
import { type DeletedCard, useOp } from "@/api";
import { Ago, Button, Dialog, EmptyState, ErrorNote, Loading, SearchInput, toast } from "@/ui";
import { useFacts } from "./context";
import { restoreCard } from "./writes";

/** The project's deleted cards, newest first, each of which can be brought back. */
export function DeletedDialog({ onClose }: { onClose: () => void }) {
  const { project } = useFacts();
  const { data: cards, error } = useOp("cards.deleted", { project }, { fresh: true });
  const [query, setQuery] = useState("");
  const [failure, setFailure] = useState<Error>();
  const search = useRef<HTMLInputElement>(null);
  const words = query.toLowerCase().split(/\s+/);
  const shown = cards?.filter(({ id, title = "" }) =>
    words.every((word) => `${id} ${title}`.toLowerCase().includes(word)),
  );

  const restore = ({ undo }: DeletedCard) => {
    setFailure(undefined);
    // The pressed button leaves with its row, and the focus must not leave with it.
    search.current?.focus();
    return restoreCard(project, undo).then((card) => toast(`Restored “${card.title}” to ${card.column}`), setFailure);
  };
  return (
    <Dialog
      title="Deleted cards"
      description="The last 200 are kept on this computer, with their history."
      onClose={onClose}
    >
      <div className="flex flex-col gap-3">
        <SearchInput
          ref={search}
          label="Search deleted cards"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <ErrorNote error={failure} />
        {!shown && <Loading error={error} />}
        {shown?.length === 0 && <EmptyState icon={Trash2} title={cards?.length ? "No match" : "No deleted cards"} />}
        {!!shown?.length && (
          <ul aria-label="Deleted cards" className="divide-y rounded-lg border">
            {shown.map((card) => (
              <Row key={card.undo} card={card} onRestore={() => restore(card)} />
            ))}
          </ul>
        )}
      </div>
    </Dialog>
  );
}

function Row({
  card: { id, title = id, column, at },
  onRestore,
}: {
  card: DeletedCard;
  onRestore: () => Promise<unknown>;
}) {
  const [busy, setBusy] = useState(false);
  const restore = () => {
    setBusy(true);
    void onRestore().finally(() => setBusy(false));
  };
  return (
    <li className="flex items-center gap-3 px-3 py-2">
      <div className="min-w-0 flex-1">
        <p dir="auto" className="truncate font-medium">
          {title}
        </p>
        <p className="truncate text-faint text-sm">
          {[id, column].filter(Boolean).join(" · ")}
          {at && (
            <>
              {" · deleted "}
              <Ago time={at} />
            </>
          )}
        </p>
      </div>
      <Button size="sm" icon={Undo2} aria-label={`Restore ${title}`} busy={busy} onClick={restore}>
        Restore
      </Button>
    </li>
  );
}
