import type { CardStage } from "@/api";
import { Badge } from "@/ui";
import { label, looks } from "./words";

export function StageBadge({ stage }: { stage: CardStage }) {
  const { tone, icon } = looks[stage.stage];
  return <Badge {...{ tone, icon }}>{label(stage)}</Badge>;
}
