import type { PlainValue } from "@/api";
import { Checkbox, VisibleText } from "@/ui";

interface Props {
  values: PlainValue[];
  /** The ids of the values that the owner has ticked. */
  marked: string[];
  onMark: (id: string, secret: boolean) => void;
}

/** What the entries would hold in plain text, so that the owner can catch a secret that was not recognised. */
export function PlainValues({ values, marked, onMark }: Props) {
  if (values.length === 0) return null;
  return (
    <section aria-label="Other values" className="flex flex-col gap-1.5">
      <h3 className="flex items-baseline gap-2">
        <span className="shrink-0 font-medium">Other values</span>
        <span className="text-faint text-sm">These go to the file as they are. Tick any that is secret.</span>
      </h3>
      <ul className="max-h-44 shrink-0 divide-y overflow-y-auto rounded-md border">
        {values.map(({ id, server, field, text }) => (
          <li key={id} className="px-3 py-1.5">
            <Checkbox
              checked={marked.includes(id)}
              onChange={(secret) => onMark(id, secret)}
              label={
                <span className="flex items-baseline gap-2">
                  <span className="shrink-0 text-muted">
                    <VisibleText text={`${server}, ${field}`} />
                  </span>{" "}
                  <code className="truncate text-sm">
                    <VisibleText text={text} />
                  </code>
                </span>
              }
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
