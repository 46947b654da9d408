import { CornerDownRight, Hand } from "lucide-react";
import { type CardDetail, call } from "@/api";
import { showRequest } from "@/features/approval";
import { Ago, Button, Callout, Markdown, Part, VisibleText } from "@/ui";
import { useFacts } from "../context";
import { inTurn } from "../writes";
import { MessageBox } from "./MessageBox";

/** What the card waits for from the owner, and what was answered before. */
export function Questions({ detail: { card, questions } }: { detail: CardDetail }) {
  const { project, requests } = useFacts();
  const answer = (question: string, answer: string) =>
    inTurn(() => call("cards.answer", { project, card: card.key, question, answer }));
  return (
    <>
      {requests
        .filter((request) => request.card === card.key)
        .map(({ id, client, action, command, tool }) => (
          <Callout
            key={id}
            tone="needs"
            icon={Hand}
            actions={
              <Button size="sm" onClick={() => showRequest(id)}>
                Review
              </Button>
            }
          >
            <span className="line-clamp-2">
              {client} asks to run{" "}
              <code className="text-sm">
                <VisibleText text={(action || command || tool || "").slice(0, 200)} />
              </code>
            </span>
          </Callout>
        ))}
      {questions.length > 0 && (
        <Part title="Questions">
          {questions.map(({ id, asked, text, open, answer: given }) => (
            <div
              key={id + asked}
              className={`flex flex-col gap-1.5 rounded-lg p-3 ${open ? "bg-needs-soft" : "border"}`}
            >
              <p className={`flex items-center gap-1.5 text-sm ${open ? "font-medium text-needs" : "text-faint"}`}>
                {open && <Hand className="size-3" />}
                <span className="flex-1">{open ? `${id} needs your answer` : `${id}, answered`}</span>
                {asked && <Ago time={asked} />}
              </p>
              <Markdown text={text} />
              {given && (
                <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-2 text-muted">
                  <CornerDownRight role="img" aria-label="Answer" className="mt-[3px]" />
                  <Markdown text={given} />
                </div>
              )}
              {open && !card.read_only && (
                <MessageBox
                  card={card.key}
                  label={`Answer to ${id}`}
                  placeholder="Write an answer…"
                  button="Answer"
                  onSend={(typed) => answer(id, typed)}
                />
              )}
            </div>
          ))}
        </Part>
      )}
    </>
  );
}
