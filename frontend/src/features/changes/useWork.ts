import { useEffect } from "react";
import { type CardRef, refresh, useOp } from "@/api";

const POLL_MS = 1500;
const REST_MS = 300;

/** Reads all that a card has changed, and follows its files. No event tells of an edit on disk, so this polls a cheap stamp. */
export function useWork(subject: CardRef) {
  const query = useOp("work.get", subject, { fresh: true });
  const live = !!query.data?.to && !query.data.finished_at;
  const stamp = useOp("work.stamp", live ? subject : null, { fresh: true }).data;
  const shownStamp = query.data?.stamp;
  useEffect(() => {
    if (stamp && stamp !== shownStamp) refresh("work.get");
  }, [stamp, shownStamp]);
  useEffect(() => {
    if (!live) return;
    // While the owner scrolls, git would take the processor from the page.
    let wheeledAt = 0;
    const onWheel = () => {
      wheeledAt = Date.now();
    };
    addEventListener("wheel", onWheel, { passive: true });
    const timer = setInterval(() => {
      if (!document.hidden && Date.now() - wheeledAt > REST_MS) refresh("work.stamp");
    }, POLL_MS);
    return () => {
      clearInterval(timer);
      removeEventListener("wheel", onWheel);
    };
  }, [live]);
  return query;
}
