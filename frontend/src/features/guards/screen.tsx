import { ShieldBan } from "lucide-react";
import { lazy } from "react";
import { declareTopics } from "@/api";
import type { Screen } from "@/lib/screen";

declareTopics({ "guards.list": ["guards", "trust"] });

export default {
  id: "guards",
  title: "Guards",
  icon: ShieldBan,
  order: 27,
  settings: true,
  component: lazy(() => import("./GuardsScreen")),
} satisfies Screen;
