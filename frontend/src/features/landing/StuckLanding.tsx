import { GitMerge } from "lucide-react";
import { type Landing, useOpMutation } from "@/api";
import { baseName, cardName } from "@/lib/format";
import { navigate } from "@/lib/route";
import { Ago, Button } from "@/ui";
import { Failure } from "./Failure";

/** The inbox's item for a card that did not land. */
export function StuckLanding({ landing, markClass }: { landing: Landing; markClass: string }) {
  const { project, card, title, branch, returns = 0, failure } = landing;
  const dismiss = useOpMutation("landings.cancel");
  const sentBack = ["", "Sent back once", "Sent back twice"][returns];
  return (
    <li className="flex items-start gap-3 p-3">
      <GitMerge className={markClass} />
      <div className="wrap-anywhere min-w-0 flex-1">
        <div className="flex gap-3 text-muted text-sm">
          <span className="flex-1 truncate">
            {[cardName(card, title), `${baseName(project)}, ${branch}`, sentBack].filter(Boolean).join(" · ")}
          </span>
          <span className="text-faint">
            <Ago time={landing.queued_at} />
          </span>
        </div>
        {failure && <Failure failure={failure} />}
        <div className="mt-2 flex justify-end gap-2">
          <Button busy={dismiss.isPending} onClick={() => dismiss.mutate({ project, card })}>
            Dismiss
          </Button>
          <Button onClick={() => navigate({ screen: "board", project, card })}>Open the card</Button>
        </div>
      </div>
    </li>
  );
}
