import { useState } from "react";

/** A switch that is remembered once the owner has touched it. Until then it follows the fallback. */
function useChoice(name: string, fallback: boolean) {
  const [stored, setStored] = useState(() => localStorage.getItem(name));
  const on = stored === null ? fallback : stored === "true";
  const toggle = () => {
    localStorage.setItem(name, String(!on));
    setStored(String(!on));
  };
  return { on, toggle };
}

/** How the changes are laid out. A narrow window starts without the tree, and only a very wide one side by side. */
export function useLayout() {
  return { tree: useChoice("review.tree", innerWidth >= 1200), split: useChoice("review.split", innerWidth >= 1800) };
}

export type Layout = ReturnType<typeof useLayout>;
