import { ArrowLeft } from "lucide-react";
import { type Board, type CardDetail, useOp } from "@/api";
import { FactsContext, openCard, useBoardFacts } from "@/features/board";
import { useHotkey } from "@/lib/hotkeys";
import { useProject } from "@/lib/project";
import { useRoute } from "@/lib/route";
import { Badge, IconButton, Loading, Toolbar } from "@/ui";
import { SidePane } from "./SidePane";

/** A card that fills the window: its changes on one side, and its conversation, checks and Land on the other. */
export default function CardScreen() {
  const project = useProject();
  const card = useRoute().card ?? "";
  const board = useOp("board.get", { project });
  const detail = useOp("cards.get", { project, card });
  useHotkey(["escape", "shift+o"], () => openCard(card), { label: "Back to the board", group: "Card" });
  if (!board.data || !detail.data) return <Loading error={detail.error ?? board.error} />;
  return <LoadedCard key={card} project={project} board={board.data} detail={detail.data} />;
}

function LoadedCard({ project, board, detail }: { project: string; board: Board; detail: CardDetail }) {
  const { card } = detail;
  return (
    <FactsContext value={useBoardFacts(project, board)}>
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          <Toolbar className="pl-2!">
            <IconButton icon={ArrowLeft} label="Back to the board" keys="escape" onClick={() => openCard(card.key)} />
            <span className="max-w-32 shrink-0 truncate text-muted text-sm">{card.id}</span>
            <h2 dir="auto" className="truncate font-semibold">
              {card.title}
            </h2>
            <Badge>{card.column}</Badge>
          </Toolbar>
          {/* Strips that concern the whole change go here, above the files. */}
        </div>
        <SidePane detail={detail} cards={board.cards} />
      </div>
    </FactsContext>
  );
}
