import type { LucideIcon } from "lucide-react";
import { type ComponentType, createContext, useContext } from "react";

/** The default export of a feature's screen.tsx: one Screen, or a list of them. */
export interface Screen {
  id: string;
  title: string;
  icon: LucideIcon;
  /** The lowest is the home screen. */
  order: number;
  /** A section of Settings, not a tab of the top bar. */
  settings?: boolean;
  /** Reached by a link only. */
  hidden?: boolean;
  /** Such as "g b". */
  keys?: string;
  /** Made with React.lazy. */
  component: ComponentType;
}

export const ScreensContext = createContext<Screen[]>([]);

/** Every feature's screens, in order, as the frame found them. */
export const useScreens = () => useContext(ScreensContext);
