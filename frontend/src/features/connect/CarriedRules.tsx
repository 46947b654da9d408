import type { CarriedRule } from "@/api";
import { Badge, VisibleText } from "@/ui";

/** An agent's own deny and ask rules, with what becomes of each once its shell is gated. */
export function CarriedRules({ rules }: { rules: CarriedRule[] }) {
  return (
    <section aria-label="Its own rules" className="flex flex-col gap-1.5">
      <h3 className="font-medium text-sm">Its own rules</h3>
      <ul className="divide-y rounded-lg border">
        {rules.map(({ decision, rule, file, lost }) => (
          <li key={`${file} ${decision} ${rule}`} className="px-3 py-1.5 text-sm">
            <p className="flex items-center gap-2">
              <span className="text-muted">{decision}</span>
              <code className="wrap-anywhere">
                <VisibleText text={rule} />
              </code>
              <span className="flex-1 truncate text-faint">{file}</span>
              <Badge tone={lost ? "danger" : "ok"}>{lost ? "Not carried over" : "Carried over"}</Badge>
            </p>
            {lost && <p className="text-muted">{lost}</p>}
          </li>
        ))}
      </ul>
    </section>
  );
}
