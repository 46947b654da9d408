import { ShieldCheck } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "rules",
  title: "Rules",
  icon: ShieldCheck,
  order: 24,
  keys: "g u",
  component: lazy(() => import("./RulesScreen")),
} satisfies Screen;
