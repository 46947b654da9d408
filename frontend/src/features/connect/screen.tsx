import { Cable } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "connect",
  title: "Connect",
  icon: Cable,
  order: 23,
  settings: true,
  keys: "g c",
  component: lazy(() => import("./ConnectScreen")),
} satisfies Screen;
