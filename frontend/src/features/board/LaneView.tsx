import clsx from "clsx";
import { ChevronsDownUp, ChevronsUpDown, Plus, ShieldCheck } from "lucide-react";
import { memo } from "react";
import { formatCount, plural } from "@/lib/format";
import { usePart } from "@/lib/store";
import { Button, IconButton, Tooltip } from "@/ui";
import { CardList } from "./CardList";
import { Composer, composing } from "./Composer";
import { dragged } from "./drag";
import { type Lane, takesNewCards } from "./lanes";
import { ColumnIcon } from "./marks";

interface Props {
  lane: Lane;
  first: boolean;
  filtering: boolean;
  /** The key of the card in the panel. */
  open?: string;
  unfolded: boolean;
  onUnfold: (unfolded: boolean) => void;
}

function Count({ lane: { column, cards, total }, filtering }: Pick<Props, "lane" | "filtering">) {
  const { limit = 0 } = column;
  const count = formatCount(total);
  if (filtering) return `${formatCount(cards.length)} of ${count}`;
  if (limit === 0) return count;
  return (
    <span title={`Holds at most ${plural(limit, "card")}`} className={clsx(total > limit && "text-danger")}>
      {count} / {limit}
      {total >= limit && (total > limit ? " · over the limit" : " · full")}
    </span>
  );
}

export const LaneView = memo(function LaneView({ lane, first, filtering, open, unfolded, onUnfold }: Props) {
  const { column, cards, old } = lane;
  const { name, requires = [] } = column;
  const typing = usePart(composing, (where) => where === name);
  const target = usePart(dragged, (drag) => drag?.column === name);
  const compose = () => composing.set(name);
  return (
    <section
      aria-label={name}
      data-column={name}
      className={clsx("flex w-[283px] shrink-0 flex-col border-r xl:w-[300px]", target && "bg-hover")}
    >
      <div className="flex h-9 shrink-0 items-center gap-2 pt-1 pr-2 pl-4">
        <ColumnIcon {...{ column, first }} />
        <h2 className="truncate font-medium">{name}</h2>
        <span className="flex-1 whitespace-nowrap text-faint text-sm tabular-nums">
          <Count {...{ lane, filtering }} />
        </span>
        {column.unlisted && (
          <span title="A card names this column, but the board does not list it." className="pr-1 text-faint text-xs">
            Unlisted
          </span>
        )}
        {requires.length > 0 && (
          <Tooltip content={`A card enters only with a fresh pass of ${requires.join(", ")}`}>
            <span className="flex min-w-0 items-center gap-1 pr-1 text-muted text-xs">
              <ShieldCheck className="size-3" />
              <span className="truncate">Requires {requires.join(", ")}</span>
            </span>
          </Tooltip>
        )}
        {takesNewCards(lane) && <IconButton size="sm" icon={Plus} label={`New card in ${name}`} onClick={compose} />}
      </div>
      <CardList {...{ lane, open }} />
      {typing && <Composer column={name} filtering={filtering} />}
      {old > 0 && (
        <Button
          variant="ghost"
          size="sm"
          icon={unfolded ? ChevronsDownUp : ChevronsUpDown}
          className="m-2 mt-0.5"
          onClick={() => onUnfold(!unfolded)}
        >
          {unfolded ? "Fold" : "Show"} {plural(old, "older card")}
        </Button>
      )}
      {cards.length + old === 0 && !typing && !target && (
        <p className="mx-2 -mt-1 text-balance rounded-lg border border-dashed px-4 py-6 text-center text-faint text-sm">
          {filtering ? "No match" : requires.length > 0 ? "Cards arrive here once their checks pass" : "No cards"}
        </p>
      )}
    </section>
  );
});
