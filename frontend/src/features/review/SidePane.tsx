import { useContext, useState } from "react";
import { type Card, type CardDetail, useOp } from "@/api";
import { AgentSection, Behind } from "@/features/agents";
import { CardChecks, CardContent, useFacts } from "@/features/board";
import { LandControl } from "@/features/landing";
import { Panel, Tabs, WhenLoaded } from "@/ui";
import { CommentList } from "./comments/CommentList";
import { unsettled } from "./comments/words";
import { ReviewContext, useReview } from "./context";

type Tab = "conversation" | "comments" | "card";

/** The conversation, the comments and the card itself, above the checks and Land, which stay in view whichever tab is open. */
export function SidePane({ detail, cards }: { detail: CardDetail; cards: Card[] }) {
  const { project } = useFacts();
  const [tab, setTab] = useState<Tab>("conversation");
  const review = useContext(ReviewContext);
  const tabs: { id: Tab; title: string; count?: number }[] = [
    { id: "conversation", title: "Conversation" },
    { id: "comments", title: "Comments", count: unsettled(review?.comments ?? []).length },
    { id: "card", title: "Card" },
  ];
  return (
    <Panel id="review" label="About the card" defaultSize={Math.min(400, Math.round(innerWidth / 3))} minSize={300}>
      <Tabs label="About the card" value={tab} onChange={setTab} tabs={tabs}>
        <div tabIndex={-1} data-keeps-focus className="flex min-h-0 flex-1 flex-col">
          {tab === "conversation" && (
            <div data-fill className="flex min-h-0 flex-1 flex-col px-3 py-2 *:min-h-0 *:flex-1">
              <WhenLoaded>
                <AgentSection project={project} card={detail.card} withoutChanges />
              </WhenLoaded>
            </div>
          )}
          {tab === "comments" && review && <CommentList />}
          {tab === "card" && <CardContent {...{ detail, cards }} />}
        </div>
      </Tabs>
      <CardChecks card={detail.card} />
      {review && <WayToLand />}
    </Panel>
  );
}

function WayToLand() {
  const { subject, whole, work } = useReview();
  const tree = useFacts().worktrees?.[subject.card];
  const busy = !!useOp("conversations.list", subject).data?.[0]?.in_turn;
  if (!tree) return null;
  return (
    <section aria-label="Landing" className="max-h-[45%] shrink-0 overflow-y-auto">
      <div className="-mb-px border-t empty:hidden">
        <Behind {...{ subject, tree, busy }} />
      </div>
      {/* The whole change lands, but only with the files as they are on screen. */}
      {whole.total > 0 && <LandControl {...{ subject, tree, busy }} work={{ ...whole, to: work.to }} />}
    </section>
  );
}
