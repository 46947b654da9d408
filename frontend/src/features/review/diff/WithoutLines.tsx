import { useState } from "react";
import { useOp, type WorkFile } from "@/api";
import { formatBytes } from "@/lib/format";
import { useReview } from "../context";

const imageName = /\.(png|jpe?g|gif|webp|bmp|ico)$/i;

function explain({ binary, added, removed, status, object, old_object }: WorkFile) {
  if (object === old_object) return status === "renamed" ? "Renamed, with no line changed." : "Only its mode changed.";
  if (binary) return "A binary file.";
  return added + removed > 0 ? "This change is too large to show. Read it in your editor." : "An empty file.";
}

/** Stands in for the lines of a file that has none to show: an image before and after, or the reason. */
export function WithoutLines({ file }: { file: WorkFile }) {
  const { path, binary, object, old_object } = file;
  if (!binary || !imageName.test(path) || object === old_object)
    return <p className="pt-3 text-muted">{explain(file)}</p>;
  return (
    <div className="flex gap-4 pt-3">
      {old_object && <Picture key={old_object} object={old_object} title="Before" path={path} />}
      {object && <Picture key={object} object={object} title={old_object ? "After" : "New"} path={path} />}
    </div>
  );
}

function Picture({ object, title, path }: { object: string; title: string; path: string }) {
  const { data, error } = useOp("work.content", { ...useReview().subject, object, image: true });
  const [size, setSize] = useState<string>();
  return (
    <figure className="min-w-0 flex-1">
      <figcaption className="mb-1 text-muted text-sm">
        {[title, size, data && formatBytes(data.bytes)].filter(Boolean).join(" · ")}
      </figcaption>
      <div className="flex h-56 items-center justify-center border bg-[repeating-conic-gradient(var(--hover)_0_25%,var(--surface)_0_50%)] bg-size-[16px_16px] p-2 text-muted">
        {data?.image ? (
          <img
            src={data.image}
            alt={`${title}: ${path}`}
            onLoad={({ currentTarget }) => setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
            className="max-h-full max-w-full object-contain"
          />
        ) : (
          (error?.message ?? (data && "This is not an image that can be shown."))
        )}
      </div>
    </figure>
  );
}
