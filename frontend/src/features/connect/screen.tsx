import { Cable } from "lucide-react";
import { lazy } from "react";
import { declareTopics } from "@/api";
import type { Screen } from "@/lib/screen";

declareTopics({ "connect.list": "connections" });

export default {
  id: "connect",
  title: "Connect",
  icon: Cable,
  order: 23,
  settings: true,
  keys: "g c",
  component: lazy(() => import("./ConnectScreen")),
} satisfies Screen;
