import { type RefObject, useEffect, useState } from "react";
import { currentPath, scrollingFast } from "../jump";

/**
 * Gives the file that the tree marks. That is the one being read, except in a fast scroll, which the tree sits out
 * because moving to each file would slow it. A tree that has the focus is never behind its own keys.
 */
export function useFollowedPath(tree: RefObject<HTMLElement | null>) {
  const [path, setPath] = useState(currentPath.get);
  useEffect(() => {
    const follow = () => {
      if (!scrollingFast.get() || document.activeElement === tree.current) setPath(currentPath.get());
    };
    follow();
    const subscriptions = [currentPath.subscribe(follow), scrollingFast.subscribe(follow)];
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
    };
  }, [tree]);
  return path;
}
