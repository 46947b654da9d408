import { Undo2 } from "lucide-react";
import { type Conversation, call } from "@/api";
import { useDraft } from "@/lib/drafts";
import { IconButton, toastError } from "@/ui";
import { Images } from "./Images";
import { splitMessage } from "./marks";

/** The owner's messages that the agent has not been given. Taking one back puts it in the reply box. */
export function Undelivered({ conversation, current }: { conversation: Conversation; current: boolean }) {
  const { project, card, queued, unsent, live, resumable } = conversation;
  const reply = useDraft(project, card, "reply");
  const hasReplyBox = current && (live || resumable);
  const takeBack = async (text: string) => {
    await call("conversations.withdraw", { project, card, text });
    reply.set({ text: [reply.latest()?.text, text].filter(Boolean).join("\n\n"), base: "" });
  };
  const groups = [
    { title: "Not sent", texts: unsent },
    { title: "Waits for its next turn", texts: queued },
  ];
  return groups
    .filter(({ texts }) => texts.length > 0)
    .map(({ title, texts }) => (
      <div key={title} className="m-1.5 rounded-lg border border-line-strong border-dashed py-1.5 pr-1 pl-2.5">
        <p className="text-faint text-xs">{title}</p>
        <ul aria-label={title}>
          {texts.map((text, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two messages may read the same
            <li key={`${index} ${text}`} className="flex items-start gap-2">
              <div className="min-w-0 flex-1">
                <p className="wrap-anywhere whitespace-pre-wrap py-0.5 text-muted">{splitMessage(text).words}</p>
                <Images subject={{ project, card }} ids={splitMessage(text).images} />
              </div>
              {hasReplyBox && (
                <IconButton size="sm" icon={Undo2} label="Take back" onClick={() => takeBack(text).catch(toastError)} />
              )}
            </li>
          ))}
        </ul>
      </div>
    ));
}
