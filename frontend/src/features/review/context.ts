import { createContext, useContext, useMemo, useState } from "react";
import { type CardRef, type Comment, useOp, type Work, type WorkFile, type WorkView } from "@/api";
import { useWork } from "@/features/changes";
import { inTreeOrder } from "./files/tree";

/** Lines of one side of a file. Line 0 stands for the whole file. */
export interface Lines {
  path: string;
  line: number;
  end_line: number;
  old: boolean;
}

/** What all parts of a card's full view share. */
export interface Review {
  subject: CardRef;
  /** All that the card has changed. */
  whole: Work;
  /** What is on screen: the whole, or what has changed since the last look. */
  work: Work;
  /** Names that comparison to the backend. */
  view: WorkView;
  /** Its files, in the order of the tree. */
  files: WorkFile[];
  sinceLook: boolean;
  setSinceLook: (on: boolean) => void;
  comments: Comment[];
  /** By path, the object that a file had when it was marked as viewed. */
  viewed: Record<string, string>;
  /** The comment that is being written. Its lines count in the view in which it was begun, whatever the agent does meanwhile. */
  writing?: Lines & { view: WorkView };
  setWriting: (writing: Review["writing"]) => void;
}

export const ReviewContext = createContext<Review | undefined>(undefined);

export function useReview(): Review {
  const review = useContext(ReviewContext);
  if (!review) throw new Error("useReview needs a ReviewContext");
  return review;
}

export const isViewed = ({ viewed }: Pick<Review, "viewed">, file: WorkFile) =>
  viewed[file.path] === (file.object ?? "");

/** Reads a card's review. It opens on what is new, if anything is. */
export function useLoadedReview(project: string, card: string): { review?: Review; error: Error | null } {
  const subject = useMemo(() => ({ project, card }), [project, card]);
  const { data: whole, error, confirmed } = useWork(subject);
  const [wantsNews, setSinceLook] = useState<boolean>();
  if (whole && confirmed && wantsNews === undefined) setSinceLook(whole.new_files > 0);
  const news = useOp("work.get", wantsNews ? { ...subject, since_look: true } : null, { fresh: true });
  const [writing, setWriting] = useState<Review["writing"]>();

  const sinceLook = !!wantsNews && !!news.data?.looked_at;
  const work = (sinceLook && news.data) || whole;
  const [from, to] = [work?.from, work?.to];
  const view = useMemo(() => ({ ...subject, from, to }), [subject, from, to]);
  const notes = useOp("work.notes", work ? view : null, { keepPrevious: true, fresh: true });
  const files = useMemo(() => inTreeOrder(work?.files ?? []), [work?.files]);

  // The first frame waits for all of it, so that no file is shown and then taken away or folded.
  const [opened, setOpened] = useState(false);
  if (!opened && wantsNews !== undefined && !news.isLoading && notes.data) setOpened(true);
  const review = useMemo(() => {
    if (!opened || !whole || !work || !notes.data) return undefined;
    return { subject, whole, work, view, files, sinceLook, setSinceLook, writing, setWriting, ...notes.data };
  }, [opened, subject, whole, work, view, files, sinceLook, writing, notes.data]);
  return { review, error: error ?? news.error ?? notes.error };
}
