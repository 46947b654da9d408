import { FolderPen, Globe, KeyRound, LogOut, type LucideIcon, Network, Plug } from "lucide-react";
import type { Need, NeedKind } from "@/api";
import { VisibleText } from "@/ui";

/** For each kind of need, its icon and the words that go before its name. */
export const needKinds: Record<NeedKind, { icon: LucideIcon; verb: string }> = {
  host: { icon: Globe, verb: "Connect to" },
  address: { icon: Network, verb: "Connect to the private address of" },
  port: { icon: Plug, verb: "Reach your server at" },
  folder: { icon: FolderPen, verb: "Write in" },
  "sign-in": { icon: KeyRound, verb: "Use the sign-in in" },
  outside: { icon: LogOut, verb: "Run outside the sandbox, with all your rights" },
};

/** A need as a phrase. One for the outside leaves out its line, which is always shown beside it. */
export function NeedName({ need }: { need: Need }) {
  const { icon: Icon, verb } = needKinds[need.kind];
  return (
    <span className="flex items-start gap-1.5">
      <Icon className="mt-[3px] text-muted" />
      <span className="wrap-anywhere min-w-0">
        {verb}{" "}
        {need.kind !== "outside" && (
          <code className="font-semibold text-sm">
            <VisibleText text={need.name} />
          </code>
        )}
      </span>
    </span>
  );
}
