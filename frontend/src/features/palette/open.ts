import { createStore } from "@/lib/store";

export interface PaletteRequest {
  /** Shows one group alone. */
  only?: string;
}

export const palette = createStore<PaletteRequest | undefined>(undefined);

export const openPalette = (request: PaletteRequest = {}) => palette.set(request);
