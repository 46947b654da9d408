import { Brain, SquareKanban } from "lucide-react";
import { memo } from "react";
import type { Message } from "@/api";
import { Callout, Markdown } from "@/ui";
import { detail, Fold, Line, row } from "./Fold";
import { Images } from "./Images";
import { splitMessage } from "./marks";
import { Prose } from "./Prose";
import type { Subject } from "./state";
import { RunLine, ToolView } from "./ToolView";

interface Props extends Subject {
  message: Message;
  /** The conversation's folder. */
  dir: string;
  /** Set for the messages of a turn that is in progress. */
  active: boolean;
}

export const MessageView = memo(function MessageView({ message, dir, active, ...subject }: Props) {
  const { kind, text, tool, run_id } = message;
  if (tool) return <ToolView title={text} {...{ tool, dir, active }} />;
  if (run_id) return <RunLine command={text} runId={run_id} />;
  switch (kind) {
    case "brief": {
      const { words, images } = splitMessage(text);
      return (
        <>
          <Fold summary={<Line icon={SquareKanban} text="The card, with its checks" />} className={row}>
            <p className={`wrap-anywhere whitespace-pre-wrap text-muted text-sm ${detail}`}>{words.trim()}</p>
          </Fold>
          <Images subject={subject} ids={images} className="mb-1.5 ml-7" />
        </>
      );
    }
    case "thought": {
      const title = text.trim().slice(0, 200).split("\n")[0]?.replaceAll("**", "") ?? "";
      return (
        <Fold summary={<Line icon={Brain} text={title} />} className={row}>
          <p className={`wrap-anywhere whitespace-pre-wrap text-muted text-sm ${detail}`}>{text.trim()}</p>
        </Fold>
      );
    }
    case "owner": {
      const { words, images } = splitMessage(text);
      return (
        <div className="my-1.5 mr-1.5 ml-10 self-end rounded-lg bg-accent-soft px-2.5 py-1.5">
          <p className="wrap-anywhere whitespace-pre-wrap">
            <span className="sr-only">You: </span>
            {words}
          </p>
          <Images subject={subject} ids={images} className="my-1" />
        </div>
      );
    }
    case "agent":
      return (
        <div className="px-1.5 py-1.5">
          <Markdown text={text} />
        </div>
      );
    case "error": {
      const [sentence = "", ...printed] = text.split("\n");
      return (
        <div className="m-1.5">
          <Callout tone="danger">
            <Prose text={sentence} />
            {printed.length > 0 && <pre className="mt-1 whitespace-pre-wrap text-xs">{printed.join("\n")}</pre>}
          </Callout>
        </div>
      );
    }
    default:
      return <p className="wrap-anywhere px-1.5 py-1 text-faint text-sm">{text}</p>;
  }
});
