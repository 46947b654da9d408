import { createStore } from "./store";

export interface PaletteRequest {
  /** Shows one group alone. */
  only?: string;
}

/** What the command palette was opened with, while it is open. Any screen may open it without knowing its code. */
export const palette = createStore<PaletteRequest | undefined>(undefined);

export const openPalette = (request: PaletteRequest = {}) => palette.set(request);
