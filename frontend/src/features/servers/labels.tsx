import {
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleX,
  Hand,
  KeyRound,
  LoaderCircle,
  LogIn,
  PencilLine,
  Plus,
  Power,
  PowerOff,
  Trash2,
} from "lucide-react";
import type { Destination, ServerEdit, ServerSpec, ServerState, Transport } from "@/api";
import { StateLabel } from "@/ui";

const states = {
  connected: { word: "Connected", icon: CircleCheck, tone: "ok" },
  connecting: { word: "Connecting", icon: LoaderCircle, tone: "accent" },
  failed: { word: "Failed", icon: CircleX, tone: "danger" },
  waiting: { word: "Not accepted", icon: Hand, tone: "needs" },
  needs_secret: { word: "Needs secret", icon: KeyRound, tone: "needs" },
  needs_sign_in: { word: "Needs sign-in", icon: LogIn, tone: "needs" },
  off: { word: "Off", icon: CircleMinus, tone: "neutral" },
  unsaved: { word: "Not saved", icon: CircleDashed, tone: "neutral" },
} as const;

export function ServerStateLabel({ state, className }: { state?: ServerState; className?: string }) {
  const { word, ...look } = states[state ?? "unsaved"];
  return (
    <StateLabel {...look} className={className}>
      {word}
    </StateLabel>
  );
}

export const transportNames: Record<Transport, string> = { stdio: "stdio", http: "HTTP", sse: "SSE" };

export const destinations: Record<Destination, { title: string; hint: string }> = {
  private: { title: "Private to this project", hint: "Kept outside the repository." },
  user: { title: "All my projects", hint: "Your own list, in every project." },
  project: { title: ".mcp.json", hint: "Shared with other tools." },
};

export const destinationIds = Object.keys(destinations) as Destination[];

/** What saving an edit would do, given whether a server of that name is saved. */
export function describeEdit({ kind, destination }: ServerEdit, exists: boolean) {
  if (kind === "remove") return { word: "Remove", icon: Trash2 };
  if (kind === "enable") return { word: "Switch on", icon: Power };
  if (kind === "disable") return { word: destination ? "Switch off everywhere" : "Switch off", icon: PowerOff };
  return exists ? { word: "Edit", icon: PencilLine } : { word: "Add", icon: Plus };
}

/** Whether a saved entry has a token written in its file. The backend sends such a token as [secret]. */
export const holdsToken = (spec: ServerSpec) => JSON.stringify(spec).includes("[secret]");

/** The URL, or the command line with quotes that show where each argument ends. */
export function targetOf(spec: { transport: Transport; command?: string; args?: string[]; url?: string }): string {
  if (spec.transport !== "stdio") return spec.url ?? "";
  const quoted = (arg: string) => (/^[^\s"']+$/.test(arg) ? arg : `'${arg.replaceAll("'", `'\\''`)}'`);
  return [spec.command, ...(spec.args ?? []).map(quoted)].join(" ");
}
