import { Blocks } from "lucide-react";
import { lazy } from "react";
import { declareTopics } from "@/api";
import type { Screen } from "@/lib/screen";

declareTopics({
  "servers.list": ["servers", "trust"],
  "servers.inspect": ["servers", "trust"],
  "servers.inherited": "servers",
});

export default {
  id: "servers",
  title: "MCP servers",
  icon: Blocks,
  order: 25,
  settings: true,
  keys: "g m",
  component: lazy(() => import("./ServersScreen")),
} satisfies Screen;
