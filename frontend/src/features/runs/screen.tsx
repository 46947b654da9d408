import { SquareTerminal } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "runs",
  title: "Runs",
  icon: SquareTerminal,
  order: 20,
  keys: "g r",
  component: lazy(() => import("./RunsScreen")),
} satisfies Screen;
