import { Bot, Hand, Power, RefreshCw } from "lucide-react";
import { type Conversation, useOp, useOpMutation } from "@/api";
import { showRequest, subject as subjectOf } from "@/features/approval";
import { useDraft } from "@/lib/drafts";
import { Button, Callout, IconButton, StateLabel, VisibleText } from "@/ui";
import { useAttach } from "./attach";
import { Forwarded } from "./Forwarded";
import { joinMessage } from "./marks";
import { UnaskedWarning } from "./Options";
import { Plan } from "./Plan";
import { Reply } from "./Reply";
import { looks } from "./state";
import { Transcript } from "./Transcript";
import { Usage } from "./Usage";

interface Props {
  conversation: Conversation;
  /** Only a card's latest conversation can go on. */
  current: boolean;
  onStart: () => void;
}

/** What stands beside "Start again", for an agent that has no process. */
function wayOn({ began, resumable }: Conversation) {
  if (!began) return "The agent did not start.";
  return resumable ? "Or begin a new conversation." : "This conversation cannot be resumed.";
}

export function ConversationView({ conversation, current, onStart }: Props) {
  const { project, card, agent, state, live, resumable } = conversation;
  const subject = { project, card };
  const stop = useOpMutation("conversations.stop");
  const reconnect = useOpMutation("conversations.reconnect");
  const requests = (useOp("requests.pending", {}).data ?? []).filter(
    (request) => live && request.project === project && request.card === card && request.client === agent,
  );
  const inTurn = conversation.in_turn && state !== "starting";
  const { word, icon, tone } = looks[state];
  const goesOn = current && (live || resumable);
  const draft = useDraft(project, card, "reply");
  const addImage = (id: string) => draft.set({ text: joinMessage(draft.latest()?.text ?? "", [id]), base: "" });
  const attach = useAttach(
    subject,
    addImage,
    conversation.began && !conversation.takes_images ? `${agent} takes no images.` : undefined,
  );
  return (
    <div
      {...(goesOn && attach.zone)}
      className="flex in-data-fill:min-h-0 in-data-fill:flex-1 flex-col overflow-hidden rounded-lg border outline-accent-fg data-dragging:outline-dashed data-dragging:outline-2"
    >
      <div className="flex h-9 shrink-0 items-center gap-2 border-b bg-sunken pr-1.5 pl-3">
        <Bot className="text-muted" />
        <span className="truncate font-medium" title={conversation.argv.join(" ")}>
          {agent}
        </span>
        <span role="status" className="flex flex-1 text-sm">
          <StateLabel {...{ icon, tone }}>{word}</StateLabel>
        </span>
        <Forwarded conversation={conversation} />
        {live && (
          <IconButton
            size="sm"
            icon={Power}
            label="Stop agent"
            busy={stop.isPending}
            onClick={() => stop.mutate(subject)}
          />
        )}
      </div>
      {conversation.servers_changed && (
        <Callout
          banner
          actions={
            resumable && (
              <Button
                size="sm"
                icon={RefreshCw}
                disabled={inTurn}
                busy={reconnect.isPending}
                onClick={() => reconnect.mutate(subject)}
              >
                Reconnect
              </Button>
            )
          }
        >
          Your servers have changed since it started.{!resumable && " A new conversation gets the new list."}
        </Callout>
      )}
      {goesOn && <UnaskedWarning conversation={conversation} />}
      <Plan steps={conversation.plan} />
      <Transcript {...{ conversation, inTurn, current }} />
      {requests.slice(0, 3).map((request) => (
        <div key={request.id} className="flex h-9 items-center gap-2 border-t bg-needs-soft pr-1.5 pl-3">
          <Hand role="img" aria-label="Needs you" className="text-needs" />
          <code className="min-w-0 flex-1 truncate text-sm">
            <VisibleText text={subjectOf(request).slice(0, 200)} />
          </code>
          <Button size="sm" onClick={() => showRequest(request.id)}>
            Review
          </Button>
        </div>
      ))}
      {goesOn && <Reply {...{ conversation, inTurn, attach }} />}
      {current && !live && (!resumable || state === "failed") && (
        <div className="flex items-center gap-2 border-t py-1.5 pr-1.5 pl-3">
          <p className="flex-1 text-muted">{wayOn(conversation)}</p>
          <Button size="sm" onClick={onStart}>
            Start again
          </Button>
        </div>
      )}
      {conversation.began && (
        <div className="flex min-h-7 shrink-0 items-center gap-2 border-t bg-sunken pr-1.5 pl-3">
          <p className="flex-1 py-1 text-faint text-xs">
            {conversation.shell_gated
              ? "Its shell goes through the gate."
              : `The gate does not log ${conversation.own_shell ? "its own shell" : "any shell of its own"}.`}
          </p>
          <Usage agent={agent} usage={conversation.usage} />
        </div>
      )}
    </div>
  );
}
