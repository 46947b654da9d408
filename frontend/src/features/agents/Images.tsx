import clsx from "clsx";
import { ImageOff, X } from "lucide-react";
import { useState } from "react";
import { useOp } from "@/api";
import { Dialog, IconButton } from "@/ui";
import type { Subject } from "./state";

function Thumbnail({ subject, id, name }: { subject: Subject; id: string; name: string }) {
  const { data: image, error } = useOp("conversations.image", { ...subject, id }, { fresh: true });
  const [enlarged, setEnlarged] = useState(false);
  const frame = "flex size-12 items-center justify-center overflow-hidden rounded-md border bg-sunken";
  if (!image) {
    return (
      <span className={frame} title={error?.message}>
        {error && <ImageOff role="img" aria-label={error.message} className="text-faint" />}
      </span>
    );
  }
  const source = `data:${image.type};base64,${image.data}`;
  return (
    <>
      <button type="button" onClick={() => setEnlarged(true)} className={frame}>
        <img src={source} alt={name} className="size-full object-cover" />
      </button>
      {enlarged && (
        <Dialog size="xl" title={name} focus="dialog" onClose={() => setEnlarged(false)}>
          <img src={source} alt={name} className="max-w-full self-center rounded-md border" />
        </Dialog>
      )}
    </>
  );
}

interface Props {
  subject: Subject;
  ids: string[];
  className?: string;
  onRemove?: (id: string) => void;
}

/** A message's images, each of which opens at full size. */
export function Images({ subject, ids, className, onRemove }: Props) {
  if (ids.length === 0) return null;
  return (
    <ul aria-label="Images" className={clsx("flex flex-wrap gap-2", className)}>
      {ids.map((id, index) => (
        <li key={id} className="relative">
          <Thumbnail {...{ subject, id }} name={`Image ${index + 1}`} />
          {onRemove && (
            <IconButton
              size="sm"
              variant="secondary"
              icon={X}
              label={`Remove image ${index + 1}`}
              onClick={() => onRemove(id)}
              className="absolute -top-1.5 -right-1.5 size-4! rounded-full! [&_svg]:size-2.5!"
            />
          )}
        </li>
      ))}
    </ul>
  );
}
