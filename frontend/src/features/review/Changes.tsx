import { CheckCheck, FileDiff } from "lucide-react";
import { lazy, useCallback, useEffect, useRef } from "react";
import type { WorkFile } from "@/api";
import { plural } from "@/lib/format";
import { useStore } from "@/lib/store";
import { Ago, Button, EmptyState, Loading, toast, WhenLoaded } from "@/ui";
import { markSeen } from "./actions";
import { Caveats } from "./Caveats";
import { ChangesToolbar } from "./ChangesToolbar";
import { useLayout } from "./choices";
import { type Review, useReview } from "./context";
import { FileTree } from "./files/FileTree";
import { wantedPlace } from "./jump";

let loading: Promise<{ default: typeof import("./diff/DiffView").DiffView }> | undefined;

/** Fetches the diff library, which nothing else in the app needs. */
export function loadDiffView() {
  loading ??= import("./diff/DiffView").then(async ({ DiffView, prepareLook }) => {
    await prepareLook();
    return { default: DiffView };
  });
  return loading;
}

const DiffView = lazy(loadDiffView);

/** Leaving counts as a look only if every file has been on screen. A glance must not make the rest old. */
function useLook(review: Review) {
  const shown = useRef(new Map<string, string | undefined>());
  const latest = useRef(review);
  useEffect(() => {
    latest.current = review;
  });
  useEffect(
    () => () => {
      const { files, work } = latest.current;
      const wasShown = ({ path, object }: WorkFile) => shown.current.has(path) && shown.current.get(path) === object;
      // If this fails, the card is gone or has landed, and no later look will need it.
      if (work.total > 0 && work.total === files.filter(wasShown).length) markSeen(latest.current).catch(() => {});
    },
    [],
  );
  return useCallback(({ path, object }: WorkFile) => void shown.current.set(path, object), []);
}

/** A card's changes: the tree of files beside their lines. */
export function Changes({ title }: { title: string }) {
  const review = useReview();
  const { work, whole, files, sinceLook, setSinceLook, comments } = review;
  const layout = useLayout();
  const onShown = useLook(review);

  const wanted = useStore(wantedPlace);
  useEffect(() => {
    if (!wanted || files.some(({ path }) => path === wanted.path)) return;
    if (sinceLook) return setSinceLook(false);
    wantedPlace.set(undefined);
    toast(`${wanted.path} is not among the changes`, { error: true });
  }, [wanted, files, sinceLook, setSinceLook]);

  if (!work.to) {
    return (
      <EmptyState icon={FileDiff} title="No changes to show">
        {work.note}
      </EmptyState>
    );
  }
  const open = comments.filter(({ state }) => state === "open").length;
  return (
    <>
      <ChangesToolbar {...{ title, layout }} />
      <Caveats work={work} />
      {files.length > 0 ? (
        <div className="flex min-h-0 flex-1">
          {layout.tree.on && <FileTree />}
          <WhenLoaded fallback={<Loading />}>
            <DiffView split={layout.split.on} onShown={onShown} />
          </WhenLoaded>
        </div>
      ) : sinceLook && work.looked_at ? (
        <EmptyState
          icon={CheckCheck}
          title="Nothing new"
          actions={
            <Button keys="s" onClick={() => setSinceLook(false)}>
              Show all {plural(whole.total, "file")}
            </Button>
          }
        >
          You last looked <Ago time={work.looked_at} />.{" "}
          {open > 0 && `${plural(open, "comment is", "comments are")} open. `}
          Whatever changes next shows here.
        </EmptyState>
      ) : (
        <EmptyState icon={FileDiff} title="No changes yet">
          Each file shows here as soon as it is edited.
        </EmptyState>
      )}
    </>
  );
}
