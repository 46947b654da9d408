import { Inbox } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "inbox",
  title: "Inbox",
  icon: Inbox,
  order: 70,
  hidden: true,
  keys: "g i",
  component: lazy(() => import("./InboxScreen")),
} satisfies Screen;
