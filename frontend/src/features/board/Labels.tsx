import { Tag } from "lucide-react";

/** A card's labels, in the room that the rest of their row leaves. With too little, only their number shows. */
export function Labels({ labels, most }: { labels: string[]; most: number }) {
  const all = [...new Set(labels)];
  if (all.length === 0) return null;
  return (
    <div className="@container min-w-7 flex-1 text-muted text-xs leading-5">
      <div className="flex @max-[72px]:hidden gap-1">
        {all.slice(0, most).map((label) => (
          <span key={label} className="max-w-max flex-1 truncate rounded-full bg-hover px-2">
            {label}
          </span>
        ))}
        {all.length > most && <span className="text-faint">+{all.length - most}</span>}
      </div>
      <span role="img" aria-label={`Labels: ${all.join(", ")}`} className="@max-[72px]:flex hidden items-center gap-1">
        <Tag className="size-3" />
        {all.length}
      </span>
    </div>
  );
}
