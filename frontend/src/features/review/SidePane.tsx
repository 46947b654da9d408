import { useState } from "react";
import type { Card, CardDetail } from "@/api";
import { AgentSection } from "@/features/agents";
import { CardChecks, CardContent, useFacts } from "@/features/board";
import { Panel, Tabs, WhenLoaded } from "@/ui";

type Tab = "conversation" | "card";

/** The conversation and the card itself, above the checks, which stay in view whichever tab is open. */
export function SidePane({ detail, cards }: { detail: CardDetail; cards: Card[] }) {
  const { project } = useFacts();
  const [tab, setTab] = useState<Tab>("conversation");
  const tabs: { id: Tab; title: string }[] = [
    { id: "conversation", title: "Conversation" },
    { id: "card", title: "Card" },
  ];
  return (
    <Panel id="review" label="About the card" defaultSize={Math.min(400, Math.round(innerWidth / 3))} minSize={280}>
      <Tabs label="About the card" value={tab} onChange={setTab} tabs={tabs}>
        <div tabIndex={-1} data-keeps-focus className="flex min-h-0 flex-1 flex-col">
          {tab === "conversation" && (
            <div data-fill className="flex min-h-0 flex-1 flex-col px-3 py-2 *:min-h-0 *:flex-1">
              <WhenLoaded>
                <AgentSection project={project} card={detail.card} withoutChanges />
              </WhenLoaded>
            </div>
          )}
          {tab === "card" && <CardContent {...{ detail, cards }} />}
        </div>
      </Tabs>
      <CardChecks card={detail.card} />
    </Panel>
  );
}
