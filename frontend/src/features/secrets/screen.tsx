import { KeyRound } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "secrets",
  title: "Secrets",
  icon: KeyRound,
  order: 26,
  settings: true,
  component: lazy(() => import("./SecretsScreen")),
} satisfies Screen;
