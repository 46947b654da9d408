import { ArrowUp, Square } from "lucide-react";
import type { KeyboardEvent } from "react";
import { type Conversation, call, useOpMutation } from "@/api";
import { useMessage } from "@/lib/drafts";
import { Button, IconButton, toastError } from "@/ui";

export function Reply({ conversation, inTurn }: { conversation: Conversation; inTurn: boolean }) {
  const { project, card, agent, live } = conversation;
  const { text, setText, send } = useMessage(project, card, "reply");
  const interrupt = useOpMutation("conversations.interrupt");
  const submit = () => send((text) => call("conversations.reply", { project, card, text })).catch(toastError);
  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") event.currentTarget.closest<HTMLElement>("[data-keeps-focus]")?.focus();
    else if (event.key === "Enter" && !event.shiftKey) void submit();
    else return;
    event.preventDefault();
  };
  return (
    <div className="flex items-end gap-1.5 border-t pr-1.5 outline-accent-fg -outline-offset-1 has-[textarea:focus-visible]:outline">
      <textarea
        aria-label={`Reply to ${agent}`}
        placeholder={inTurn ? "Queue a message…" : live ? "Reply…" : "Reply to resume…"}
        rows={Math.min(6, text.split("\n").length + Math.floor(text.length / 50))}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
        className="min-w-0 flex-1 resize-none py-2 pl-3 outline-none"
      />
      <div className="flex gap-1.5 py-1.5">
        {inTurn && (
          <Button
            size="sm"
            icon={Square}
            onClick={() => interrupt.mutate({ project, card })}
            className="[&_svg]:size-2.5! [&_svg]:fill-current"
          >
            Interrupt
          </Button>
        )}
        <IconButton
          size="sm"
          variant={text.trim() ? "primary" : "ghost"}
          icon={ArrowUp}
          label="Send"
          keys="enter"
          disabled={!text.trim()}
          onClick={submit}
        />
      </div>
    </div>
  );
}
