import { type RefObject, useEffect, useState } from "react";
import { currentPath } from "../jump";

/** Files that pass faster than this are being scrolled through, not read. */
const PASSING_MS = 150;

/**
 * Gives the file that the tree marks. That is the one being read, except in a fast scroll, which it sits out:
 * moving the tree to each file would slow the scroll. A tree that has the focus is never behind its own keys.
 */
export function useFollowedPath(tree: RefObject<HTMLElement | null>) {
  const [path, setPath] = useState(currentPath.get);
  useEffect(() => {
    const follow = () => setPath(currentPath.get());
    let timer: ReturnType<typeof setTimeout> | undefined;
    let changedAt = Number.NEGATIVE_INFINITY;
    follow();
    const unsubscribe = currentPath.subscribe(() => {
      const isPassing = performance.now() - changedAt < PASSING_MS;
      changedAt = performance.now();
      clearTimeout(timer);
      if (document.activeElement === tree.current) follow();
      else timer = setTimeout(follow, isPassing ? PASSING_MS : 0);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [tree]);
  return path;
}
