import { MessageSquareReply } from "lucide-react";
import { useState } from "react";
import { useHotkey } from "@/lib/hotkeys";
import { Button } from "@/ui";
import { useReview } from "../context";
import { RequestDialog } from "./RequestDialog";
import { draftsOf } from "./words";

/** Leads to the request for changes, and stands out once there are comments to send. */
export function RequestButton() {
  const { work, comments } = useReview();
  const [asking, setAsking] = useState(false);
  const drafts = draftsOf(comments).length;
  useHotkey("shift+c", () => setAsking(true), { label: "Request changes", group: "Review", enabled: !!work.to });
  if (!work.to) return null;
  return (
    <>
      <Button variant={drafts > 0 ? "primary" : "secondary"} icon={MessageSquareReply} onClick={() => setAsking(true)}>
        Request changes {drafts > 0 && <span className="tabular-nums">· {drafts}</span>}
      </Button>
      {asking && <RequestDialog onClose={() => setAsking(false)} />}
    </>
  );
}
