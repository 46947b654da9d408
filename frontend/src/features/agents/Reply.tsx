import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { type Conversation, call, useOpMutation } from "@/api";
import { useMessage } from "@/lib/drafts";
import { useHotkey } from "@/lib/hotkeys";
import { IconButton, toastError } from "@/ui";
import type { Attach } from "./attach";
import { useCommands } from "./commands";
import { Images } from "./Images";
import { joinMessage, splitMessage, withoutImage } from "./marks";
import { Options } from "./Options";

interface Props {
  conversation: Conversation;
  inTurn: boolean;
  attach: Attach;
}

function placeholderOf({ live, commands }: Conversation, inTurn: boolean) {
  if (inTurn) return "Queue a message…";
  if (!live) return "Reply to resume…";
  return commands?.length ? "Reply, or / for commands…" : "Reply…";
}

export function Reply({ conversation, inTurn, attach }: Props) {
  const { project, card, agent } = conversation;
  const subject = { project, card };
  const { text, setText, send } = useMessage(project, card, "reply");
  const { words, images } = splitMessage(text);
  const setWords = (next: string) => setText(joinMessage(next, images));
  const commands = useCommands(conversation.commands ?? [], words, setWords);
  const interrupt = useOpMutation("conversations.interrupt");
  const box = useRef<HTMLTextAreaElement>(null);
  useHotkey("shift+r", () => box.current?.focus(), { label: "Reply to the agent", group: "Card" });

  const ready = !!text.trim() && !attach.busy;
  const submit = () => ready && send((text) => call("conversations.reply", { ...subject, text })).catch(toastError);
  const removeImage = (id: string) => {
    setText(withoutImage(text, id));
    box.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    if (event.nativeEvent.isComposing) return;
    if (commands.takeKey(event)) return event.preventDefault();
    if (event.key === "Escape") event.currentTarget.closest<HTMLElement>("[data-keeps-focus]")?.focus();
    else if (event.key === "Enter" && !event.shiftKey) void submit();
    else return;
    event.preventDefault();
  };
  return (
    <div className="flex shrink-0 flex-col border-t outline-accent-fg -outline-offset-1 has-[textarea:focus-visible]:outline">
      {commands.list}
      <Images subject={subject} ids={images} onRemove={removeImage} className="px-3 pt-2.5" />
      <textarea
        ref={box}
        aria-label={`Reply to ${agent}`}
        placeholder={placeholderOf(conversation, inTurn)}
        rows={Math.min(6, words.split("\n").length + Math.floor(words.length / 50))}
        value={words}
        onChange={(event) => setWords(event.target.value)}
        onKeyDown={onKeyDown}
        className="resize-none px-3 pt-2 pb-1 outline-none"
        {...commands.field}
      />
      <div className="flex items-center gap-0.5 px-1.5 pb-1.5">
        {attach.button}
        <Options conversation={conversation} />
        <span className="flex-1" />
        {inTurn && (
          <IconButton
            size="sm"
            variant="secondary"
            icon={Square}
            label="Interrupt"
            onClick={() => interrupt.mutate(subject)}
            className="mr-1 [&_svg]:size-2.5! [&_svg]:fill-current"
          />
        )}
        <IconButton
          size="sm"
          variant={ready ? "primary" : "ghost"}
          icon={ArrowUp}
          label="Send"
          keys="enter"
          disabled={!ready}
          onClick={submit}
        />
      </div>
    </div>
  );
}
