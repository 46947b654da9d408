import { type KeyboardEvent, useState } from "react";
import type { Card } from "@/api";
import { Button, Callout } from "@/ui";
import { useField } from "./field";

/** Gives the focus back to the panel, where the board's keys work. */
export const leaveField = (field: Element) => field.closest<HTMLElement>("[data-keeps-focus]")?.focus();

const type =
  "wrap-anywhere col-start-1 row-start-1 whitespace-pre-wrap px-1.5 py-1 font-semibold text-[17px] leading-6";

export function Title({ card }: { card: Card }) {
  const title = useField(card.key, "title", card.title);
  const [typing, setTyping] = useState(false);
  // A draft that outlives the typing and the save was not saved, so it must not pass for the card's title.
  const unsaved = title.changed && title.text !== card.title && !typing && !title.saving && !title.conflict;
  const shown = unsaved ? card.title : title.text;
  const commit = () => {
    setTyping(false);
    if (title.text.trim() === "") title.drop();
    else if (!title.conflict) void title.save();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") title.drop();
    leaveField(event.currentTarget);
  };
  return (
    <>
      <div className="-mx-1.5 grid">
        {/* The unseen copy gives the field its height. */}
        <div className={`${type} invisible`}>{shown} </div>
        <textarea
          rows={1}
          dir="auto"
          aria-label="Title"
          readOnly={card.read_only}
          value={shown}
          onChange={(event) => title.type(event.target.value.replaceAll("\n", " "))}
          onFocus={() => setTyping(true)}
          onBlur={commit}
          onKeyDown={onKeyDown}
          className={`${type} resize-none overflow-hidden rounded-md hover:bg-hover focus:bg-transparent`}
        />
      </div>
      {unsaved && (
        <Callout tone="danger">
          The title “{title.text}” is not saved.
          <div className="mt-1.5 flex gap-2">
            <Button size="sm" onClick={commit}>
              Save it
            </Button>
            <Button size="sm" onClick={title.discard}>
              Discard it
            </Button>
          </div>
        </Callout>
      )}
      {title.conflict && (
        <Callout tone="danger">
          While you typed, the title on disk became “{card.title}”.
          <div className="mt-1.5 flex gap-2">
            <Button size="sm" onClick={title.overwrite}>
              Keep mine
            </Button>
            <Button size="sm" onClick={title.discard}>
              Use theirs
            </Button>
          </div>
        </Callout>
      )}
    </>
  );
}
