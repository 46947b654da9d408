import { CopyButton, Section } from "@/ui";

const script = `if grep -q db.prod.internal; then
  echo "Production is off limits."
  exit 1
fi
`;

const terms = {
  "It gets": "The call as JSON on stdin: its tool, command or arguments, the project, the card and who asks.",
  "It answers":
    "Exit 0 lets the call go on to your rules. Any other exit refuses it, and what it printed is the reason.",
  "It cannot": "Allow anything. A guard that crashes or takes too long refuses.",
};

export function GuardHelp() {
  return (
    <Section title="Writing a guard">
      <dl className="grid grid-cols-[88px_minmax(0,1fr)] gap-y-1.5">
        {Object.entries(terms).map(([term, text]) => (
          <div key={term} className="contents">
            <dt className="text-faint">{term}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      <figure className="rounded-lg border bg-sunken">
        <figcaption className="flex h-8 items-center justify-between border-b pr-1 pl-3 text-muted text-sm">
          <code>scripts/guard.sh</code>
          <CopyButton text={script} label="Copy the script" />
        </figcaption>
        <pre className="whitespace-pre-wrap px-3 py-2 text-sm">{script}</pre>
      </figure>
    </Section>
  );
}
