import { useEffect } from "react";
import { type CardRef, refresh, useOp } from "@/api";

const POLL_MS = 1500;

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
    const timer = setInterval(() => document.hidden || refresh("work.stamp"), POLL_MS);
    return () => clearInterval(timer);
  }, [live]);
  return query;
}
