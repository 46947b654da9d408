import {
  ChevronDown,
  ChevronRight,
  Copy,
  Ellipsis,
  MessageSquarePlus,
  TriangleAlert,
  Undo2,
  UnfoldVertical,
} from "lucide-react";
import { useEffect, useMemo } from "react";
import type { WorkFile } from "@/api";
import { copyText } from "@/api/desktop";
import { Counts } from "@/features/changes";
import { usePart } from "@/lib/store";
import { Badge, Button, Checkbox, Menu, MenuItem, MenuSeparator, toastError, VisibleText } from "@/ui";
import { canEdit, revert, toggleViewed } from "../actions";
import { CommentCount } from "../comments/CommentCount";
import { isViewed, useReview } from "../context";
import { currentPath } from "../jump";

/** An added line with a character that reorders the text round it, or that takes no room. */
const hidingLine = /(?:^|\n)\+[^\n]*[\u202a-\u202e\u2066-\u2069\u200b\u{e0000}-\u{e007f}]/u;

const kinds: Record<string, string> = { "100755": "Executable", "120000": "Link", "160000": "Submodule" };

/** What is special about a file's mode, or about the change to it. */
function modeInWords({ mode = "", old_mode = "" }: WorkFile) {
  if (mode && old_mode && mode !== old_mode) return `Now ${kinds[mode]?.toLowerCase() ?? "a plain file"}`;
  return mode === "100755" && old_mode ? undefined : kinds[mode || old_mode];
}

interface Props {
  file: WorkFile;
  folded: boolean;
  onFold: (folded: boolean) => void;
  onShown: (file: WorkFile) => void;
  showWhole: () => void;
}

export function FileHeader({ file, folded, onFold, onShown, showWhole }: Props) {
  const review = useReview();
  const { path, old_path, status } = file;
  const current = usePart(currentPath, (other) => other === path);
  const viewed = isViewed(review, file);
  const hides = useMemo(() => hidingLine.test(file.hunks ?? ""), [file.hunks]);
  useEffect(() => onShown(file), [onShown, file]);
  const nameAt = path.lastIndexOf("/") + 1;
  const Chevron = folded ? ChevronRight : ChevronDown;
  const mode = modeInWords(file);
  const comment = () => review.setWriting({ path, line: 0, end_line: 0, old: status === "deleted", view: review.view });
  return (
    <div
      data-file-header={path}
      className="relative flex h-9 items-center gap-2 border-y bg-app pr-1.5 font-sans text-fg text-sm"
    >
      {current && <span className="absolute inset-y-0 left-0 w-0.5 bg-accent" />}
      <button
        type="button"
        aria-expanded={!folded}
        title={old_path ? `${old_path} → ${path}` : path}
        onClick={() => onFold(!folded)}
        className="flex h-full min-w-0 items-center pl-2.5"
      >
        <Chevron className="mr-2 text-muted" />
        <span className="min-w-0 shrink-[1000] truncate text-muted">
          <VisibleText text={(old_path ? `${old_path} → ` : "") + path.slice(0, nameAt)} />
        </span>
        <span className="min-w-0 truncate font-semibold">
          <VisibleText text={path.slice(nameAt)} />
        </span>
      </button>
      {status === "added" && <Badge tone="ok">New</Badge>}
      {status === "deleted" && <Badge tone="danger">Deleted</Badge>}
      {file.generated && <Badge>Generated</Badge>}
      {mode && <Badge>{mode}</Badge>}
      {hides && (
        <Badge tone="danger" icon={TriangleAlert}>
          Invisible characters
        </Badge>
      )}
      {!viewed && Object.hasOwn(review.viewed, path) && <Badge tone="accent">Changed since viewed</Badge>}
      <span className="flex-1" />
      <CommentCount path={path} />
      <Counts files={[file]} />
      <Checkbox
        label="Viewed"
        checked={viewed}
        onChange={() => toggleViewed(review, file)}
        className="ml-1 shrink-0 gap-1.5! leading-5"
      />
      <Menu
        align="end"
        trigger={
          <Button size="sm" variant="ghost" icon={Ellipsis} aria-label={`More about ${path}`} className="w-6 px-0!" />
        }
      >
        <MenuItem icon={MessageSquarePlus} onSelect={comment}>
          Comment on the file
        </MenuItem>
        <MenuItem
          icon={UnfoldVertical}
          disabled={folded || !file.hunks || !file.old_object || !file.object}
          onSelect={showWhole}
        >
          Show the whole file
        </MenuItem>
        <MenuItem icon={Copy} onSelect={() => copyText(path).catch(toastError)}>
          Copy the path
        </MenuItem>
        <MenuSeparator />
        <MenuItem
          icon={Undo2}
          keys="shift+delete"
          danger
          disabled={!canEdit(review)}
          onSelect={() => revert(review, file)}
        >
          {review.sinceLook ? "Revert to your last look" : "Revert the file"}
        </MenuItem>
      </Menu>
    </div>
  );
}
