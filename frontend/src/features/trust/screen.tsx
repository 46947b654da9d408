import { FileDiff } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "review",
  title: "Changes to review",
  icon: FileDiff,
  order: 72,
  hidden: true,
  component: lazy(() => import("./ReviewScreen")),
} satisfies Screen;
