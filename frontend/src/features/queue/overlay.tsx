import { bridge, type CardStage, type Stage, useEvents } from "@/api";
import { baseName, cardName } from "@/lib/format";
import { navigate } from "@/lib/route";
import { routeTo } from "./words";

const headlines: Partial<Record<Stage, string>> = { stuck: "A card is stuck", paused: "The queue is paused" };

const show = (work: CardStage) => navigate(routeTo(work));

// The window's notifications come from the app itself.
function notify(work: CardStage) {
  if (bridge || document.hasFocus() || window.Notification?.permission !== "granted") return;
  const body = `${baseName(work.project)}: ${cardName(work.card, work.title)}`;
  const headline = headlines[work.stage] ?? "Work waits for your review";
  new Notification(headline, { body, tag: `${work.project} ${work.card}` }).onclick = () => {
    window.focus();
    show(work);
  };
}

/** Tells the owner of work that has come to wait for them, and leads from a notification to its card. */
export default function WorkNotifications() {
  useEvents(({ type, work }) => {
    if (work && type === "work") notify(work);
    if (work && type === "show") show(work);
  });
  return null;
}
