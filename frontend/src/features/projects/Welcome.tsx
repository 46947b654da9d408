import { BadgeCheck, Container, FolderOpen, Plug } from "lucide-react";
import { Button } from "@/ui";
import { chooseProject } from "./open";

const promises = [
  {
    icon: Container,
    title: "Ordinary work runs unasked",
    text: "In a sandbox, with undo. The rest comes to one inbox.",
  },
  { icon: BadgeCheck, title: "The branch stays green", text: "A card lands only when the merged code has passed." },
  { icon: Plug, title: "One list of MCP servers", text: "Gathered from your editors, with tokens in the keychain." },
];

export default function Welcome() {
  return (
    <div className="m-auto flex w-[480px] flex-col items-start p-6">
      <img src="/icon.svg" alt="" className="size-10" />
      <h2 className="mt-5 font-semibold text-xl tracking-tight">Welcome to Runboard</h2>
      <p className="mt-1 text-muted">A board for your repository, and the gate its commands run through.</p>
      <ul className="my-7 flex flex-col gap-4">
        {promises.map(({ icon: Icon, title, text }) => (
          <li key={title} className="flex items-center gap-3">
            <span className="flex size-8 shrink-0 items-center justify-center rounded-lg border bg-sunken text-muted">
              <Icon />
            </span>
            <div>
              <p className="font-medium">{title}</p>
              <p className="text-muted text-sm">{text}</p>
            </div>
          </li>
        ))}
      </ul>
      <Button variant="primary" icon={FolderOpen} keys="mod+o" className="h-8 px-3" onClick={chooseProject}>
        Open a repository
      </Button>
      <p className="mt-3 text-faint text-sm">
        Or run <code className="text-muted">runboard open</code> inside one. Everything stays on this machine.
      </p>
    </div>
  );
}
