import { Container } from "lucide-react";
import { lazy } from "react";
import type { Screen } from "@/lib/screen";

export default {
  id: "sandbox",
  title: "Sandbox",
  icon: Container,
  order: 23.5,
  settings: true,
  component: lazy(() => import("./SandboxScreen")),
} satisfies Screen;
