import type { KeyboardEvent } from "react";
import { useMessage } from "@/lib/drafts";
import { Button, Textarea, toastError } from "@/ui";
import { useFacts } from "../context";
import { leaveField } from "./Title";

interface Props {
  card: string;
  /** Names the field, and its draft. */
  label: string;
  placeholder: string;
  button: string;
  onSend: (text: string) => Promise<unknown>;
}

/** A note or an answer. Its button shows once there is something to send. */
export function MessageBox({ card, label, placeholder, button, onSend }: Props) {
  const { text, setText, send } = useMessage(useFacts().project, card, label);
  const submit = () => send(onSend).catch(toastError);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") leaveField(event.currentTarget);
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void submit();
    else return;
    event.preventDefault();
  };
  return (
    <div className="flex flex-col items-end gap-2">
      <Textarea
        {...{ placeholder, onKeyDown }}
        aria-label={label}
        rows={text ? 3 : 1}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className="w-full resize-none! py-1.5!"
      />
      {text && (
        <Button variant="primary" keys="mod+enter" onClick={submit}>
          {button}
        </Button>
      )}
    </div>
  );
}
