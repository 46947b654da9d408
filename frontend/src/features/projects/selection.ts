import { useState } from "react";

/** Which of some offered things are ticked. */
export interface Selection<T> {
  all: T[];
  ticked: T[];
  set: (items: T[], ticked: boolean) => void;
}

/** Keeps the owner's ticks by key, so that they hold when the offer is read again. */
export function useSelection<T>(all: T[], keyOf: (item: T) => string, atFirst: (item: T) => boolean): Selection<T> {
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  return {
    all,
    ticked: all.filter((item) => ticks.get(keyOf(item)) ?? atFirst(item)),
    set: (items, ticked) => setTicks(new Map([...ticks, ...items.map((item) => [keyOf(item), ticked] as const)])),
  };
}
