import { ChevronLeft, ChevronRight, Folder, Play, SquareKanban, Unplug } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { type Answer, isCode, type ParkedRequest, queryClient, refresh, useOp, useOpMutation } from "@/api";
import { baseName, cardName } from "@/lib/format";
import { matchesChord } from "@/lib/keys";
import { navigate } from "@/lib/route";
import { Ago, Button, Callout, Dialog, ErrorNote, IconButton, Input, Tooltip, toast, VisibleText } from "@/ui";
import { dismiss, pendingKey, shown } from ".";
import { AlwaysOffer, offeredChoice, reachOf } from "./AlwaysOffer";
import { RequestDetails } from "./RequestDetails";
import { headline } from "./words";

/** How long the buttons sleep, so that a click or key meant for something else answers nothing. */
const WAKE_MS = 500;
const keys: Record<Answer, string> = { once: "mod+enter", always: "mod+shift+enter", deny: "mod+d" };

function Origin({ request: { project, card, created_at } }: { request: ParkedRequest }) {
  const title = useOp("cards.get", card ? { project, card } : null).data?.card.title;
  return (
    <span className="flex items-center gap-3">
      <span className="flex shrink-0 items-center gap-1.5" title={project}>
        <Folder /> {baseName(project)}
      </span>
      {card && (
        <span className="flex min-w-0 items-center gap-1.5">
          <SquareKanban />
          <span className="truncate">
            <VisibleText text={cardName(card, title)} />
          </span>
        </span>
      )}
      <span className="text-faint">
        <Ago time={created_at} />
      </span>
    </span>
  );
}

function Pager({ request, queue }: Props) {
  const at = queue.indexOf(request);
  if (queue.length < 2) return null;
  const step = (by: number) => shown.set(queue.at((at + by) % queue.length)?.id);
  return (
    <div className="flex items-center gap-1 text-muted text-sm tabular-nums">
      <IconButton size="sm" icon={ChevronLeft} label="Previous request" data-repeats onClick={() => step(-1)} />
      {at + 1} of {queue.length}
      <IconButton size="sm" icon={ChevronRight} label="Next request" data-repeats onClick={() => step(1)} />
    </div>
  );
}

function useAnswer(request: ParkedRequest) {
  const settle = () => {
    queryClient.setQueryData<ParkedRequest[]>(pendingKey, (list) => list?.filter(({ id }) => id !== request.id));
    refresh("requests.pending");
  };
  return useOpMutation("requests.answer", {
    onSuccess({ saved, started, run_id }, { run_now }) {
      if (saved) toast(saved);
      if (run_now && started) navigate({ project: request.project, run: run_id });
      settle();
    },
    onError(error) {
      // A faulty rule is mended in the dialog. Any other refusal may close it, so a toast has to tell.
      if (isCode(error, "invalid")) return;
      toast(error.message, { error: true });
      refresh("requests.pending");
    },
  });
}

interface Props {
  request: ParkedRequest;
  queue: ParkedRequest[];
}

const freshDraft = (request: ParkedRequest) => ({
  id: request.id,
  awake: false,
  note: "",
  choice: offeredChoice(request),
});

export function ApprovalDialog({ request, queue }: Props) {
  const { id, waiting } = request;
  const [draft, setDraft] = useState(() => freshDraft(request));
  if (draft.id !== id) setDraft(freshDraft(request));
  // biome-ignore lint/correctness/useExhaustiveDependencies: each request starts its own sleep
  useEffect(() => {
    const timer = setTimeout(() => setDraft((asleep) => ({ ...asleep, awake: true })), WAKE_MS);
    return () => clearTimeout(timer);
  }, [id]);

  const { mutate, isPending, error, variables } = useAnswer(request);
  const noteBox = useRef<HTMLInputElement>(null);
  const [inNote, setInNote] = useState(false);
  const { awake, note, choice } = draft;
  const offersAlways = choice.rules.length > 0 || !!request.always;
  // A line that may leave the sandbox could mean something else in another project.
  const offersEverywhere = offersAlways && !!request.needs?.every((need) => need.kind !== "outside");
  const ready = awake && !isPending;
  const canAlways = ready && offersAlways && choice.rules.every((rule) => rule.pattern.trim());

  const answer = (answer: Answer, run_now = false, everywhere = false) => {
    if (!(answer === "always" ? canAlways : ready)) return;
    const rules = choice.rules.map(({ key: _, ...rule }) => rule);
    const always = answer === "always" && rules.length > 0 && { rules, private: choice.private };
    const reach = answer === "always" && (everywhere ? { everywhere } : reachOf(choice));
    mutate({ id, answer, run_now, ...always, ...reach, ...(answer === "deny" && { note }) });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const chosen = (Object.keys(keys) as Answer[]).find((name) => matchesChord(keys[name], event));
    const onApproval = event.target instanceof HTMLElement && "approves" in event.target.dataset;
    if (chosen || (event.key === "Enter" && onApproval)) event.preventDefault();
    if (!chosen || event.repeat) return;
    // In the note's box the keys that send a text send the note, and none of them approves.
    if (event.target !== noteBox.current) answer(chosen);
    else if (chosen !== "always") answer("deny");
  };
  // Asleep, the buttons keep the focus, which disabled ones would drop.
  const answers = (name: Answer, enabled = ready) => ({ "aria-disabled": !enabled, onClick: () => answer(name) });

  return (
    <Dialog
      size="lg"
      focus="dialog"
      title={<VisibleText text={headline(request)} />}
      description={<Origin request={request} />}
      aside={<Pager request={request} queue={queue} />}
      onClose={dismiss}
      onKeyDown={onKeyDown}
      footer={
        <>
          <Input
            ref={noteBox}
            onFocus={() => setInNote(true)}
            onBlur={() => setInNote(false)}
            aria-label="Note for the agent"
            placeholder={inNote ? "Tell the agent why not; Enter denies" : "Tell the agent why not"}
            className="flex-1"
            value={note}
            onChange={(event) => setDraft({ ...draft, note: event.target.value })}
            onKeyDown={(event) => {
              if (matchesChord("enter", event) && !event.nativeEvent.isComposing && note.trim()) answer("deny");
            }}
          />
          <Tooltip content="Deny" keys={keys.deny} side="top">
            <Button variant="danger" className="mr-4" {...answers("deny")}>
              Deny
            </Button>
          </Tooltip>
          {offersEverywhere && (
            <Tooltip content="Allow this in all projects from now on" side="top">
              <Button data-approves aria-disabled={!canAlways} onClick={() => answer("always", false, true)}>
                Always everywhere
              </Button>
            </Tooltip>
          )}
          {offersAlways && (
            <Tooltip
              content={request.needs ? request.always : "Allow this and the like from now on"}
              keys={keys.always}
              side="top"
            >
              <Button data-approves {...answers("always", canAlways)}>
                {request.needs ? "Always here" : "Always"}
              </Button>
            </Tooltip>
          )}
          {/* The hint keeps its room while the key denies, so that no button moves under the pointer. */}
          <Button
            data-approves
            variant="primary"
            keys={keys.once}
            className={inNote ? "[&_kbd]:invisible" : undefined}
            {...answers("once")}
          >
            Allow once
          </Button>
        </>
      }
    >
      <ErrorNote error={variables?.id === id && isCode(error, "invalid") ? error : null} />
      <RequestDetails key={id} request={request} />
      {!waiting && (
        <Callout
          icon={Unplug}
          actions={
            request.kind !== "permission" && (
              <Button data-approves size="sm" icon={Play} aria-disabled={!ready} onClick={() => answer("once", true)}>
                Run now
              </Button>
            )
          }
        >
          No caller is waiting any more. If it asks again within an hour, it gets your answer.
        </Callout>
      )}
      <AlwaysOffer request={request} choice={choice} onChange={(choice) => setDraft({ ...draft, choice })} />
    </Dialog>
  );
}
