import { SquareKanban } from "lucide-react";
import type { Screen } from "@/lib/screen";
import { BoardScreen } from "./BoardScreen";

// Not lazy: it is the first thing on screen, and a second fetch would delay every start.
export default {
  id: "board",
  title: "Board",
  icon: SquareKanban,
  order: 0,
  keys: "g b",
  component: BoardScreen,
} satisfies Screen;
