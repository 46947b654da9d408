import { MessageCircleQuestionMark } from "lucide-react";
import { type OpenQuestion, useOpMutation } from "@/api";
import { useDraft } from "@/lib/drafts";
import { baseName, cardName } from "@/lib/format";
import { matchesChord } from "@/lib/keys";
import { formatRoute } from "@/lib/route";
import { Ago, Button, Markdown, Textarea, toast } from "@/ui";

export function QuestionItem({ project, card, question, markClass }: OpenQuestion & { markClass: string }) {
  // The card's panel has the same draft, so an answer that was begun here outlasts a look at the card.
  const { draft, set } = useDraft(project, card.key, `Answer to ${question.id}`);
  const answer = draft?.text ?? "";
  const setAnswer = (text: string) => set(text ? { text, base: "" } : undefined);
  const send = useOpMutation("cards.answer", {
    onSuccess: () => {
      set();
      toast(`Your answer is on ${card.id}.`);
    },
  });
  const submit = () => {
    if (answer.trim() && !send.isPending) send.mutate({ project, card: card.key, question: question.id, answer });
  };
  return (
    <li className="flex items-start gap-3 p-3">
      <MessageCircleQuestionMark className={markClass} />
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div>
          <div className="flex gap-3 text-muted text-sm">
            <a
              href={formatRoute({ screen: "board", project, card: card.key })}
              className="flex-1 truncate hover:underline"
            >
              {[cardName(card.id, card.title), card.assignee, baseName(project)].filter(Boolean).join(" · ")}
            </a>
            <span className="text-faint">{question.asked && <Ago time={question.asked} />}</span>
          </div>
          <Markdown text={question.text} />
        </div>
        <Textarea
          rows={2}
          aria-label={`Answer to ${question.id} on ${card.id}`}
          placeholder="Your answer is written to the card"
          value={answer}
          onChange={(event) => setAnswer(event.target.value)}
          onKeyDown={(event) => matchesChord("mod+enter", event) && submit()}
        />
        <Button className="self-end" keys="mod+enter" disabled={!answer.trim()} busy={send.isPending} onClick={submit}>
          Answer
        </Button>
      </div>
    </li>
  );
}
