import { Zap } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "actions",
  title: "Actions",
  icon: Zap,
  order: 22,
  keys: "g a",
  component: lazy(() => import("./ActionsScreen")),
} satisfies Screen;
