import { useEffect } from "react";
import { type CardRef, refresh, useOp } from "@/api";

const POLL_MS = 1500;
const REST_MS = 300;

/**
 * Reads all that a card has changed, and follows its files. No event tells of an edit on disk, so this polls a cheap stamp.
 * An answer taken over from the screen before is confirmed once the stamp agrees with it, or it has been read again.
 */
export function useWork(subject: CardRef) {
  const query = useOp("work.get", subject, { handOver: true });
  const live = !!query.data?.to && !query.data.finished_at;
  const { data: stamp, isError: hasNoStamp } = useOp("work.stamp", live ? subject : null, { fresh: true });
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
  const confirmed = query.isFetchedAfterMount || (!query.isFetching && (!live || hasNoStamp || stamp === shownStamp));
  return { data: query.data, error: query.error, confirmed };
}
