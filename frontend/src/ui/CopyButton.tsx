import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { copyText } from "@/api/desktop";
import { IconButton } from "./Button";
import { toastError } from "./Toast";

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false);
  const confirm = () => {
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <IconButton
      size="sm"
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={() => copyText(text).then(confirm, toastError)}
    />
  );
}
