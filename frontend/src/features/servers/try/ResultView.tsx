import clsx from "clsx";
import { File } from "lucide-react";
import { useState } from "react";
import type { ToolContent, ToolResult } from "@/api";
import { formatBytes } from "@/lib/format";
import { CopyButton } from "@/ui";

// A result may hold 32 MiB, which would take the page seconds to lay out.
const MAX_SHOWN = 50_000;

function Text({ text, failed }: { text: string; failed?: boolean }) {
  return (
    <div className={clsx("flex items-start rounded-md border", failed ? "bg-danger-soft" : "bg-sunken")}>
      <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-2 pl-3 text-sm">
        {text.slice(0, MAX_SHOWN)}
        {text.length > MAX_SHOWN && (
          <p className="mt-2 font-sans text-muted">The rest is not shown. Copy takes it all.</p>
        )}
      </pre>
      <div className="p-1">
        <CopyButton text={text} />
      </div>
    </div>
  );
}

function Block({ block, failed }: { block: ToolContent; failed: boolean }) {
  const { type, text, data, mime_type: mime = "", uri } = block;
  const [broken, setBroken] = useState(false);
  const drawn = data && !broken && /^image\/[\w.+-]+$/.test(mime);
  const about = [uri, mime || type, data && formatBytes(Math.floor(data.replaceAll("=", "").length * 0.75))];
  return (
    <div className="flex flex-col gap-1.5">
      {type !== "text" && (
        <p className="flex items-start gap-1.5 text-muted text-sm">
          <File className="mt-0.5" />
          <span className="wrap-anywhere">{about.filter(Boolean).join(" · ")}</span>
        </p>
      )}
      {drawn && (
        <img
          alt="Returned by the tool"
          src={`data:${mime};base64,${data}`}
          onError={() => setBroken(true)}
          className="box-content max-h-80 max-w-[calc(100%-18px)] self-start rounded-md border bg-sunken object-contain p-2"
        />
      )}
      {broken && <p className="text-danger text-sm">This is no image that can be shown.</p>}
      {text && <Text text={text} failed={failed} />}
    </div>
  );
}

export function ResultView({
  result: { content, structured_json: structured, is_error: failed },
}: {
  result: ToolResult;
}) {
  return (
    <>
      {content.length === 0 && !structured && <p className="text-muted">The tool answered with nothing.</p>}
      {content.map((block, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: blocks of one result have no other identity
        <Block key={index} block={block} failed={failed} />
      ))}
      {structured && (
        <section aria-label="Structured content" className="flex flex-col gap-1.5">
          <h4 className="font-medium text-faint text-sm">Structured content</h4>
          <Text text={structured} />
        </section>
      )}
    </>
  );
}
