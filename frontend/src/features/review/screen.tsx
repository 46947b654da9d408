import { FileDiff } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "card",
  title: "Card",
  icon: FileDiff,
  order: 90,
  hidden: true,
  component: lazy(() => import("./CardScreen")),
} satisfies Screen;
