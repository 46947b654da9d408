import { useMutation } from "@tanstack/react-query";
import { ArrowUp, File, Folder, FolderGit2 } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { type FolderEntry, useOp } from "@/api";
import { Badge, Button, Dialog, ErrorNote, IconButton, Input } from "@/ui";

interface Props {
  title: string;
  /** The word on the confirming button. */
  action: string;
  /** The folder to start in and stay inside; by default it starts at home and may go anywhere. */
  within?: string;
  files?: boolean;
  onPick: (path: string) => unknown;
  onClose: () => void;
}

const SHOWN = 300;
const asFolder = (path: string) => (/[\\/]$/.test(path) ? path : path + (path.startsWith("/") ? "/" : "\\"));

/** A path field whose list shows the folder typed so far, narrowed by the rest. */
export default function PathPicker({ title, action, within, files, onPick, onClose }: Props) {
  const id = useId();
  const [typed, setTyped] = useState(within && asFolder(within));
  const [active, setActive] = useState(-1);
  const [, path = "", rest = ""] = /^(.*[\\/])?(.*)$/.exec(typed ?? "") ?? [];
  const listing = useOp("projects.listFolder", { path, files }, { keepPrevious: true, fresh: true });
  const folder = listing.data;
  const value = typed ?? (folder ? asFolder(folder.path) : "");
  const entries = (folder?.entries ?? [])
    .filter(({ name }) => name.toLowerCase().includes(rest.toLowerCase()) && (name[0] !== "." || rest[0] === "."))
    .slice(0, SHOWN);
  const pick = useMutation({ mutationFn: async (at: string) => onPick(at), onSuccess: onClose, meta: { quiet: true } });

  const type = (text: string) => {
    setTyped(text);
    setActive(-1);
    pick.reset();
  };
  const enter = (entry: FolderEntry) => (entry.dir ? type(asFolder(entry.path)) : pick.mutate(entry.path));
  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const entry = entries[active];
    if (by) {
      const next = Math.max(-1, Math.min(entries.length - 1, active + by));
      setActive(next);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && entry) enter(entry);
    else return;
    event.preventDefault();
  };

  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={() => pick.mutate(value)}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={pick.isPending} disabled={!value || (files && !rest)}>
            {action}
          </Button>
        </>
      }
    >
      <div className="flex gap-2">
        <IconButton
          icon={ArrowUp}
          variant="secondary"
          label="Parent folder"
          disabled={!folder?.parent || folder.parent === folder.path || folder.path === within}
          onClick={() => folder && type(asFolder(folder.parent))}
        />
        <Input
          mono
          role="combobox"
          aria-label="Path"
          aria-expanded
          aria-controls={id}
          aria-activedescendant={entries[active] && `${id}-${active}`}
          className="flex-1"
          value={value}
          onChange={(event) => type(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <div className="relative">
        <div id={id} role="listbox" aria-label="Contents" className="h-64 overflow-y-auto rounded-md border p-1">
          {entries.map((entry, index) => {
            const Icon = entry.repository ? FolderGit2 : entry.dir ? Folder : File;
            return (
              <button
                key={entry.path}
                id={`${id}-${index}`}
                type="button"
                role="option"
                tabIndex={-1}
                aria-selected={index === active}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => enter(entry)}
                className="flex h-7 w-full items-center gap-2 rounded px-2 text-left hover:bg-hover aria-selected:bg-active"
              >
                <Icon className={entry.repository ? "text-accent-fg" : "text-faint"} />
                <span className="flex-1 truncate">{entry.name}</span>
                {entry.repository && <Badge tone="accent">Repository</Badge>}
              </button>
            );
          })}
        </div>
        {entries.length === 0 && !listing.isFetching && (
          <p className="absolute inset-x-4 top-28 text-center text-faint">
            {listing.error?.message ?? (rest ? "No name matches." : `No ${files ? "files" : "folders"} in here.`)}
          </p>
        )}
      </div>
      <ErrorNote error={pick.error} />
    </Dialog>
  );
}
