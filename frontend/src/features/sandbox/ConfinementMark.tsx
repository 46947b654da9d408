import { Container, LogOut } from "lucide-react";
import type { Confinement, Run } from "@/api";

export const confinementWords: Record<Confinement, string> = {
  inside: "confined",
  partly: "partly confined",
  outside: "not confined",
};

/** The quiet mark of a confined run in a list. A run that was not confined has none. */
export function ConfinementMark({ run: { sandbox } }: { run: Run }) {
  if (!sandbox || sandbox === "outside") return null;
  const Icon = sandbox === "inside" ? Container : LogOut;
  const words = confinementWords[sandbox];
  return (
    <span title={`This run is ${words}`} className="mr-1.5 inline-block align-[-1px] text-faint">
      <Icon role="img" aria-label={words} className="size-3" />
    </span>
  );
}
