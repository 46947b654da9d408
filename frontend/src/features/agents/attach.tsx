import { ImagePlus } from "lucide-react";
import { type ClipboardEvent, type DragEvent, useRef, useState } from "react";
import { call } from "@/api";
import { IconButton, toastError } from "@/ui";
import type { Subject } from "./state";

const MAX_MIB = 5;
const TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** An image travels as text, because the window crashes when a request's body is a Blob. */
function toBase64(image: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(new Error("That file could not be read."));
    reader.readAsDataURL(image);
  });
}

/** The Linux window leaves images out of its paste events, but gives them when asked during one. */
async function imagesOnClipboard(): Promise<Blob[]> {
  const items = (await navigator.clipboard?.read().catch(() => [])) ?? [];
  return Promise.all(items.flatMap((item) => (item.types.includes("image/png") ? [item.getType("image/png")] : [])));
}

/**
 * Lets the owner pick, paste and drop images, and calls onAttached with the id of each once it is stored.
 * Spread `zone` on the element that takes them. With a refusal, that is said and nothing is stored.
 */
export function useAttach(subject: Subject, onAttached: (id: string) => void, refusal?: string) {
  const picker = useRef<HTMLInputElement>(null);
  const [storing, setStoring] = useState(0);
  const [dragging, setDragging] = useState(false);
  const store = async (image: Blob) => {
    if (refusal) throw new Error(refusal);
    if (image.size > MAX_MIB << 20) throw new Error(`An image may have ${MAX_MIB} MiB at most.`);
    onAttached((await call("conversations.attach", { ...subject, data: await toBase64(image) })).id);
  };
  const attach = async (images: Blob[] | Promise<Blob[]>) => {
    setStoring((count) => count + 1);
    for (const image of await images) await store(image).catch(toastError);
    setStoring((count) => count - 1);
  };
  const zone = {
    "data-dragging": dragging || undefined,
    onPaste(event: ClipboardEvent) {
      // Text that was copied from an office program comes with a picture of itself.
      if (event.clipboardData.getData("text/plain") && event.clipboardData.types.includes("text/html")) return;
      const files = [...event.clipboardData.files];
      if (files.length > 0) {
        event.preventDefault();
        void attach(files);
      } else if (!event.clipboardData.getData("text/plain")) void attach(imagesOnClipboard());
    },
    onDragOver(event: DragEvent) {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    },
    onDragLeave: () => setDragging(false),
    onDrop(event: DragEvent) {
      setDragging(false);
      if (event.dataTransfer.files.length === 0) return;
      event.preventDefault();
      void attach([...event.dataTransfer.files]);
    },
  };
  const button = !refusal && (
    <>
      <IconButton
        size="sm"
        icon={ImagePlus}
        label="Attach an image"
        busy={storing > 0}
        onClick={() => picker.current?.click()}
      />
      <input
        ref={picker}
        type="file"
        hidden
        multiple
        accept={TYPES.join(",")}
        onChange={({ currentTarget }) => {
          void attach([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
  return { zone, button, busy: storing > 0 };
}

export type Attach = ReturnType<typeof useAttach>;
