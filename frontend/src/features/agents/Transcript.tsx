import { useQuery } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { Fragment, useEffect, useLayoutEffect, useRef, useState } from "react";
import { type Conversation, call, queryClient, refresh, type Transcript as Stored } from "@/api";
import { Button, ErrorNote, IconButton } from "@/ui";
import { MessageView } from "./MessageView";
import { Undelivered } from "./Undelivered";

const PAGE = 60;
const KEPT = 2000;

/** Reads only what is new, and lays it over what is here. */
function useMessages({ project, id }: Conversation) {
  const queryKey = ["conversations.transcript", { project, id }];
  const queryFn = async (): Promise<Stored> => {
    const known = queryClient.getQueryData<Stored>(queryKey);
    const { messages, revision } = await call("conversations.transcript", { conversation: id, after: known?.revision });
    const bySeq = new Map([...(known?.messages ?? []), ...messages].map((message) => [message.seq, message]));
    return { revision, messages: [...bySeq.values()].sort((a, b) => a.seq - b.seq).slice(-KEPT) };
  };
  const { data, error } = useQuery({ queryKey, queryFn, gcTime: 0, structuralSharing: false });
  return { messages: data?.messages ?? [], error };
}

/** Keeps the end in view as the content grows, unless the owner has scrolled up. */
function useFollow() {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!following || !box?.firstElementChild) return;
    const observer = new ResizeObserver(() => box.scrollTo({ top: box.scrollHeight }));
    observer.observe(box.firstElementChild);
    observer.observe(box);
    return () => observer.disconnect();
  }, [following]);
  const onScroll = () => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    if (scrollHeight - scrollTop - clientHeight < 8) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  };
  return { scroller, following, setFollowing, onScroll };
}

interface Props {
  conversation: Conversation;
  inTurn: boolean;
  /** Whether it is the card's latest conversation. */
  current: boolean;
}

export function Transcript({ conversation, inTurn, current }: Props) {
  const { messages, error } = useMessages(conversation);
  const { scroller, following, setFollowing, onScroll } = useFollow();
  const [count, setCount] = useState(PAGE);
  const shown = messages.slice(-count);
  const turnStart = messages.findLast(({ kind }) => kind === "owner")?.seq ?? 0;
  const lastEdit = messages.findLast(({ tool }) => tool?.status === "completed" && tool.kind !== "read")?.seq;
  useEffect(() => {
    if (lastEdit) refresh("work.stamp");
  }, [lastEdit]);
  const { error: problem, project, card, dir } = conversation;
  return (
    <div className="relative in-data-fill:min-h-0 in-data-fill:flex-1">
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={onScroll}
        className="relative in-data-fill:h-full in-data-fill:max-h-none max-h-[min(440px,50vh)] overflow-y-auto"
      >
        <div className="flex flex-col px-1.5 py-2">
          <ErrorNote error={error} />
          {messages.length > count && (
            <Button size="sm" variant="ghost" onClick={() => setCount(count + PAGE)}>
              Show earlier
            </Button>
          )}
          {shown.map((message, index) => (
            <Fragment key={message.seq}>
              {message.seq > (shown[index - 1]?.seq ?? message.seq) + 1 && (
                <p className="py-1 text-center text-faint text-sm">Older messages were not kept.</p>
              )}
              <MessageView {...{ message, project, card, dir }} active={inTurn && message.seq > turnStart} />
            </Fragment>
          ))}
          {problem && problem !== messages.findLast(({ kind }) => kind === "error")?.text && (
            <p className="px-1.5 py-1 text-muted text-sm">{problem}</p>
          )}
          <Undelivered {...{ conversation, current }} />
        </div>
      </div>
      {!following && (
        <IconButton
          size="sm"
          variant="secondary"
          icon={ArrowDown}
          label="Go to the latest"
          onClick={() => setFollowing(true)}
          className="absolute right-3 bottom-2"
        />
      )}
    </div>
  );
}
