import { createStore } from "@/lib/store";

/** A changed file, or one of its lines. With old, the line counts in the file as it was before. */
export interface Place {
  path: string;
  line?: number;
  old?: boolean;
}

/** The place that the changes are to show next. They clear the wish once they have gone there. */
export const wantedPlace = createStore<Place | undefined>(undefined);

/** Unfolds a file of the open card's changes, and brings it or its line into view. */
export const jumpTo = (place: Place) => wantedPlace.set(place);

/** The path of the file that is being read, which the tree marks and the keys act on. */
export const currentPath = createStore<string | undefined>(undefined);

/** True while the changes pass too fast to be read. */
export const scrollingFast = createStore(false);

/** Gives the keyboard back to the changes. */
export const focusChanges = () => document.querySelector<HTMLElement>("[data-changes]")?.focus({ preventScroll: true });
