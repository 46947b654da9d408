import { Bot, Plus, SquareKanban } from "lucide-react";
import { navigate } from "@/lib/route";
import { Button, EmptyState } from "@/ui";

/** What a board without cards shows over its columns. */
export function FirstSteps({ onCreate }: { onCreate: () => void }) {
  return (
    <div className="absolute inset-x-0 top-10 bottom-0 flex border-t bg-sunken">
      <EmptyState
        icon={SquareKanban}
        title="No cards yet"
        actions={
          <>
            <Button variant="primary" icon={Plus} keys="c" onClick={onCreate}>
              Create the first card
            </Button>
            <Button icon={Bot} onClick={() => navigate({ screen: "connect" })}>
              Connect an agent
            </Button>
          </>
        }
      >
        A card is a Markdown file in this repository. You and your agents work from the same ones, and each shows
        whether the checks pass on the code as it is now.
      </EmptyState>
    </div>
  );
}
