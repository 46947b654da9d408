import { useState } from "react";

/** A choice that is offered again next time. */
export function useRemembered(name: string) {
  const key = `agents.${name}`;
  const [value, setValue] = useState(() => localStorage.getItem(key) ?? undefined);
  const remember = (next: string) => {
    localStorage.setItem(key, next);
    setValue(next);
  };
  return [value, remember] as const;
}
