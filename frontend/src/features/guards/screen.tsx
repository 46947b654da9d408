import { ShieldBan } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "guards",
  title: "Guards",
  icon: ShieldBan,
  order: 27,
  settings: true,
  component: lazy(() => import("./GuardsScreen")),
} satisfies Screen;
