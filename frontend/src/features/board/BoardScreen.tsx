import { Plus } from "lucide-react";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { type Board, isCode, useOp, useOpMutation } from "@/api";
import { needsOwner, PauseBanner } from "@/features/queue";
import { useProject } from "@/lib/project";
import { useRoute } from "@/lib/route";
import { createStore, useStore } from "@/lib/store";
import { useDebounced } from "@/lib/time";
import { Button, Loading, ProblemList } from "@/ui";
import { BoardKeys } from "./BoardKeys";
import { BoardToolbar } from "./BoardToolbar";
import { ColumnsDialog } from "./ColumnsDialog";
import { composing } from "./Composer";
import { FactsContext, useBoardFacts } from "./context";
import { announcement, cursor, pointAt, wanted } from "./cursor";
import { DeletedDialog } from "./DeletedDialog";
import { followPress } from "./drag";
import { FirstSteps } from "./FirstSteps";
import { useKeptFocus } from "./focus";
import { LaneView } from "./LaneView";
import * as view from "./lanes";
import { inFlight, moveCard, refusal } from "./moves";
import { CardPanel } from "./panel/CardPanel";
import { RefusalDialog } from "./RefusalDialog";
import { RenumberDialog } from "./RenumberDialog";
import { SelectionBar, selectOnClick } from "./SelectionBar";
import { clearSelection } from "./selection";

/** Each project's filter, which outlasts a visit to another screen. */
const filters = createStore<Record<string, view.Filter>>({});
let lastProject: string | undefined;

export function BoardScreen() {
  const project = useProject();
  const { data: board, error } = useOp("board.get", { project });
  useLayoutEffect(() => {
    if (lastProject && lastProject !== project) {
      for (const store of [cursor, wanted, composing]) store.set(undefined);
      clearSelection();
    }
    lastProject = project;
  }, [project]);
  return board && (!error || isCode(error, "unavailable")) ? (
    <LoadedBoard {...{ project, board }} />
  ) : (
    <Loading error={error} />
  );
}

function LoadedBoard({ project, board }: { project: string; board: Board }) {
  const facts = useBoardFacts(project, board);
  const filter = useStore(filters)[project] ?? view.noFilter;
  const query = useDebounced(filter.query.trim(), 80);
  const search = useOp("board.search", query ? { project, query } : null, { keepPrevious: true, fresh: true });
  const found = query && filter.query ? search.data : undefined;
  const moves = useStore(inFlight);
  const named = useRoute().card;
  const [unfolded, setUnfolded] = useState(false);
  const [editing, setEditing] = useState<"columns" | "new column">();
  const [showingDeleted, setShowingDeleted] = useState(false);
  const columns = useRef<HTMLDivElement>(null);

  const cards = useMemo(
    () => moves.filter((move) => move.project === project).reduce(view.place, board.cards),
    [board.cards, moves, project],
  );
  const open = named && (cards.find(({ key }) => key === named) ?? cards.find(({ id }) => id === named))?.key;
  const filtering = view.isFiltering(filter);
  const requests = filter.needsMe ? facts.requests : undefined;
  const stages = filter.needsMe ? facts.stages : undefined;
  const lanes = useMemo(() => {
    const waiting = [...(requests ?? []), ...Object.values(stages ?? {}).filter(needsOwner)];
    const matches = view.matcher(filter, found && new Set(found), new Set(waiting.map(({ card }) => card)));
    return view.arrange(board.columns, cards, { matches: filtering ? matches : undefined, unfolded, open });
  }, [board.columns, cards, filter, filtering, found, requests, stages, unfolded, open]);

  useEffect(() => {
    // Back from another screen, or sent here by a link, the board starts at the card.
    const key = open || cursor.get();
    if (key && wanted.get()?.key !== key) pointAt(key, { focus: document.activeElement === document.body });
  }, [open]);
  useKeptFocus(columns, lanes, open ?? named);
  // The start-up benchmark reads this mark, which follows the first painting.
  useLayoutEffect(() => void requestAnimationFrame(() => setTimeout(() => performance.mark("usable"))), []);

  const create = () => {
    const here = lanes[view.locate(lanes, cursor.get())?.lane ?? 0];
    const lane = here && !here.column.done && view.takesNewCards(here) ? here : lanes.find(view.takesNewCards);
    composing.set((lane ?? lanes[0])?.column.name);
    columns.current?.querySelector("textarea")?.focus();
  };
  const leaveSearch = () => {
    const card = view.nearest(lanes, view.locate(lanes, cursor.get()));
    if (card) pointAt(card.key);
    else columns.current?.focus();
  };
  const drop = (placement: view.Placement) => {
    const from = view.locate(lanes, placement.card);
    const next = from && view.neighbour(lanes, from, "down");
    const sameColumn = from && lanes[from.lane]?.column.name === placement.column;
    if (sameColumn && [placement.card, next?.key].includes(placement.before)) pointAt(placement.card);
    else void moveCard({ project, ...placement, last: !placement.before });
  };
  const latestDrop = useRef(drop);
  useEffect(() => {
    latestDrop.current = drop;
  });

  const typing = useStore(composing);
  const refused = useStore(refusal);
  const refusedCard = refused?.project === project && cards.find(({ key }) => key === refused.card);
  const AnswerDialog = refused?.outcome.files ? RenumberDialog : RefusalDialog;
  const empty = cards.length === 0 && !typing;
  return (
    <FactsContext value={facts}>
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          <BoardToolbar
            cards={board.cards}
            filter={filter}
            onFilter={(next) => filters.set({ ...filters.get(), [project]: next })}
            onLeaveSearch={leaveSearch}
            onCreate={create}
            onColumns={() => setEditing("columns")}
            onDeleted={() => setShowingDeleted(true)}
          />
          <PauseBanner />
          <Problems {...{ project, board }} />
          <div className="relative flex min-h-0 flex-1">
            <div
              ref={columns}
              tabIndex={-1}
              data-columns
              className="flex min-w-0 flex-1 overflow-x-auto bg-sunken"
              onClickCapture={(event) => selectOnClick(event, lanes)}
              onPointerDown={({ nativeEvent, currentTarget }) =>
                followPress(nativeEvent, currentTarget, (placement) => latestDrop.current(placement))
              }
            >
              {lanes.map((lane, index) => (
                <LaneView
                  key={lane.column.name}
                  {...{ lane, filtering, open, unfolded }}
                  first={index === 0}
                  onUnfold={setUnfolded}
                />
              ))}
              <div hidden={!!named} className="shrink-0 p-2 max-[1088px]:hidden">
                <Button size="sm" variant="ghost" icon={Plus} onClick={() => setEditing("new column")}>
                  Add column
                </Button>
              </div>
            </div>
            <SelectionBar lanes={lanes} />
            {empty && <FirstSteps onCreate={create} />}
          </div>
        </div>
        {named && <CardPanel name={open ?? named} cards={board.cards} />}
      </div>
      <BoardKeys {...{ lanes, cards }} />
      <Announcer />
      {refusedCard && <AnswerDialog refused={refused} card={refusedCard} />}
      {showingDeleted && <DeletedDialog onClose={() => setShowingDeleted(false)} />}
      {editing && (
        <ColumnsDialog lanes={lanes} adding={editing === "new column"} onClose={() => setEditing(undefined)} />
      )}
    </FactsContext>
  );
}

function Problems({ project, board: { problems } }: { project: string; board: Board }) {
  const openFile = useOpMutation("app.openInEditor");
  if (problems.length === 0) return null;
  return (
    <div className="max-h-28 shrink-0 overflow-y-auto border-b px-4 py-2">
      <ProblemList problems={problems} onOpen={({ file, line }) => openFile.mutate({ project, file, line })} />
    </div>
  );
}

function Announcer() {
  return (
    <p role="status" className="sr-only">
      {useStore(announcement)}
    </p>
  );
}
