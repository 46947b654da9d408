import { Settings } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "settings",
  title: "General",
  icon: Settings,
  order: 21,
  settings: true,
  keys: "mod+,",
  component: lazy(() => import("./SettingsScreen")),
} satisfies Screen;
