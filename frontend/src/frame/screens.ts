import type { Screen } from "@/lib/screen";

const modules = import.meta.glob<Screen | Screen[]>("../features/*/screen.tsx", { eager: true, import: "default" });

/** Every feature's screens, in order. */
export const screens = Object.values(modules)
  .flat()
  .sort((a, b) => a.order - b.order);
