import { Blocks } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "servers",
  title: "MCP servers",
  icon: Blocks,
  order: 25,
  settings: true,
  keys: "g m",
  component: lazy(() => import("./ServersScreen")),
} satisfies Screen;
