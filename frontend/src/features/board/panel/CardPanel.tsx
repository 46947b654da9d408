import { FileCode, FileX, Maximize2, Trash2, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { type Card, type CardDetail, isCode, useOp, useOpMutation } from "@/api";
import { AgentSection } from "@/features/agents";
import { StageNote } from "@/features/queue";
import { useDraft } from "@/lib/drafts";
import { useHotkey } from "@/lib/hotkeys";
import { navigate } from "@/lib/route";
import { useStore } from "@/lib/store";
import {
  Button,
  Callout,
  CopyButton,
  EmptyState,
  IconButton,
  Loading,
  Panel,
  preloadMarkdown,
  Toolbar,
  toastError,
  WhenLoaded,
} from "@/ui";
import { useFacts } from "../context";
import { cursor, entering, openCard, openWhole, pointAt } from "../cursor";
import { createCard, deleteCard } from "../writes";
import { Checks } from "./Checks";
import { Description } from "./Description";
import { Properties } from "./Properties";
import { Questions } from "./Questions";
import { Timeline } from "./Timeline";
import { Title } from "./Title";

/** The open card, beside the board. name is its key, or the name of a card that is not on the board. */
export function CardPanel({ name, cards }: { name: string; cards: Card[] }) {
  const { project } = useFacts();
  const { data, error } = useOp("cards.get", { project, card: name });
  const detail = error && !isCode(error, "unavailable") ? undefined : data;
  const card = detail?.card ?? cards.find(({ key }) => key === name);
  const openFile = useOpMutation("app.openInEditor");
  const body = useRef<HTMLDivElement>(null);
  const enter = useStore(entering);
  useEffect(() => {
    if (!enter) return;
    if (!body.current?.contains(document.activeElement)) body.current?.focus();
    if (enter === "panel") entering.set(undefined);
  }, [enter]);

  // Fetched beside the card, so that the editor too is there for the first key after E.
  useEffect(() => void preloadMarkdown(), []);

  const close = () => {
    navigate({ card: undefined });
    entering.set(undefined);
    const key = cursor.get();
    if (key) pointAt(key);
  };
  useHotkey("escape", close, { label: "Close card", group: "Card" });

  return (
    <Panel id="card" label="Card" defaultSize={Math.min(480, Math.round(innerWidth * 0.45))} minSize={340}>
      <Toolbar className="gap-0.5! pr-2! pl-5!">
        <span className="mr-1 truncate text-muted text-sm">{card?.id ?? name}</span>
        {card && <CopyButton text={card.id} label="Copy card id" />}
        <span className="flex-1" />
        {card && (
          <Button size="sm" variant="ghost" icon={Maximize2} keys="shift+o" onClick={() => openWhole(card.key)}>
            Full view
          </Button>
        )}
        {card && (
          <IconButton
            icon={FileCode}
            label="Open the file in your editor"
            onClick={() => openFile.mutate({ project, file: card.path })}
          />
        )}
        {card && !card.read_only && (
          <IconButton icon={Trash2} label="Delete card" keys="delete" onClick={() => deleteCard(project, card)} />
        )}
        <IconButton icon={X} label="Close card" keys="escape" onClick={close} />
      </Toolbar>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: with the focus in here, the keys act on this card */}
      <div
        onFocus={() => cursor.set(name)}
        key={name}
        ref={body}
        tabIndex={-1}
        data-keeps-focus
        className="relative flex flex-1 flex-col overflow-y-auto"
      >
        {detail ? (
          <CardContent detail={detail} cards={cards}>
            <WhenLoaded>
              <AgentSection project={project} card={detail.card} />
            </WhenLoaded>
          </CardContent>
        ) : isCode(error, "not_found") ? (
          <Gone name={name} title={data?.card.title ?? name} />
        ) : (
          <Loading error={error} />
        )}
      </div>
    </Panel>
  );
}

/** All of a card. The children stand between its checks and its timeline. */
export function CardContent({ detail, cards, children }: { detail: CardDetail; cards: Card[]; children?: ReactNode }) {
  const { stages } = useFacts();
  const { card } = detail;
  return (
    <div className="flex flex-col gap-5 px-5 pt-4 pb-6">
      <div className="flex flex-col gap-2">
        <Title card={card} />
        {card.warnings?.map((warning) => (
          <Callout key={warning} tone="danger" icon={TriangleAlert}>
            {warning}
          </Callout>
        ))}
        {card.read_only && <Callout>This card is read-only.</Callout>}
        <StageNote stage={stages?.[card.key]} />
        <Properties card={card} cards={cards} />
      </div>
      <Questions detail={detail} />
      <Description detail={detail} />
      <Checks detail={detail} />
      {children}
      <Timeline detail={detail} />
    </div>
  );
}

/** A card whose file has disappeared. What was being typed into it can still be saved. */
function Gone({ name, title }: { name: string; title: string }) {
  const { project } = useFacts();
  const { draft, set } = useDraft(project, name, "body");
  const rescue = async () => {
    const { key } = await createCard(project, { title, body: draft?.text });
    set();
    openCard(key, "panel");
  };
  return (
    <EmptyState
      icon={FileX}
      title="This card is gone"
      actions={draft && <Button onClick={() => rescue().catch(toastError)}>Save the draft as a new card</Button>}
    >
      Its file was deleted, or is not on this branch. {draft && "Your unsaved description is kept."}
    </EmptyState>
  );
}
