import { ArrowLeft } from "lucide-react";
import { useEffect } from "react";
import { type Board, type CardDetail, useOp } from "@/api";
import { FactsContext, openCard, useBoardFacts } from "@/features/board";
import { FindingsStrip } from "@/features/findings";
import { StageBadge } from "@/features/queue";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { useRoute } from "@/lib/route";
import { Badge, Callout, IconButton, Loading, Toolbar } from "@/ui";
import { Changes, loadDiffView } from "./Changes";
import { RequestButton } from "./comments/RequestButton";
import { ReviewContext, useLoadedReview } from "./context";
import { jumpTo, wantedPlace } from "./jump";
import { SidePane } from "./SidePane";

/** A card that fills the window: its changes on one side, and its conversation, checks and Land on the other. */
export default function CardScreen() {
  const project = useProject();
  const { card = "", item: path } = useRoute();
  const board = useOp("board.get", { project });
  const detail = useOp("cards.get", { project, card });
  useHotkey(["escape", "shift+o"], () => openCard(card), { label: "Back to the board", group: "Card" });
  // A failure to load shows where the changes are drawn.
  useEffect(() => void loadDiffView().catch(() => {}), []);
  useEffect(() => wantedPlace.set(card && path ? { path } : undefined), [card, path]);
  if (!board.data || !detail.data) return <Loading error={detail.error ?? board.error} />;
  return <LoadedCard key={card} project={project} board={board.data} detail={detail.data} />;
}

function LoadedCard({ project, board, detail }: { project: string; board: Board; detail: CardDetail }) {
  const { card } = detail;
  const facts = useBoardFacts(project, board);
  const stage = facts.stages?.[card.key];
  const { review, error } = useLoadedReview(project, card.key);
  return (
    <FactsContext value={facts}>
      <ReviewContext value={review}>
        <div className="flex min-h-0 flex-1">
          <div className="flex min-w-0 flex-1 flex-col">
            <Toolbar className="px-2!">
              <IconButton icon={ArrowLeft} label="Back to the board" keys="escape" onClick={() => openCard(card.key)} />
              <span className="max-w-32 shrink-0 truncate text-muted text-sm">{card.id}</span>
              <h2 dir="auto" className="truncate font-semibold">
                {card.title}
              </h2>
              {stage ? <StageBadge stage={stage} /> : <Badge>{card.column}</Badge>}
              <span className="flex-1" />
              {review && <RequestButton />}
            </Toolbar>
            {review?.whole.to && <FindingsStrip subject={review.subject} version={review.work.to} onJump={jumpTo} />}
            {review && error && (
              <Callout banner tone="danger">
                These changes may be out of date. {error.message}
              </Callout>
            )}
            {review ? <Changes title={card.title} /> : <Loading error={error} label="Comparing" />}
          </div>
          <SidePane detail={detail} cards={board.cards} />
        </div>
      </ReviewContext>
    </FactsContext>
  );
}
