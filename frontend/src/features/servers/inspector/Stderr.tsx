import Anser from "anser";
import { ScrollText } from "lucide-react";
import { useEffect, useLayoutEffect, useRef } from "react";
import { refresh, type Server } from "@/api";
import { CopyButton, EmptyState } from "@/ui";

const POLL_MS = 1000;

export function Stderr({ server, text }: { server: Server; text: string }) {
  const pane = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (text && following.current && pane.current) pane.current.scrollTop = pane.current.scrollHeight;
  }, [text]);
  // No event announces what a server prints.
  useEffect(() => {
    refresh("servers.inspect");
    const timer = setInterval(refresh, POLL_MS, "servers.inspect");
    return () => clearInterval(timer);
  }, []);

  if (!text) {
    return (
      <EmptyState icon={ScrollText} title="Nothing printed">
        {server.transport === "stdio"
          ? "What the server prints outside the protocol appears here, with secrets masked."
          : "A remote server keeps its log where it runs. If it cannot be reached, the cause appears above."}
      </EmptyState>
    );
  }
  const plain = Anser.ansiToText(text);
  return (
    <div className="relative flex min-h-0 flex-1 bg-sunken">
      <pre
        ref={pane}
        role="log"
        aria-label="Stderr"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          following.current = scrollHeight - scrollTop - clientHeight < 8;
        }}
        className="wrap-anywhere min-w-0 flex-1 overflow-y-auto whitespace-pre-wrap py-3 pr-10 pl-4 text-sm"
      >
        {plain}
      </pre>
      <div className="absolute top-2 right-3">
        <CopyButton text={plain} label="Copy stderr" />
      </div>
    </div>
  );
}
