// Controls, format and direction characters, spaces that are not the space, and what renders as nothing.
const deceptive = /((?:(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;
const deceptiveButForTabs = /((?:(?![ \n\t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;
const named: Record<string, string> = { "\t": "\\t", "\r": "\\r", "\x1b": "\\e", "\0": "\\0" };

function escapeAll(text: string): string {
  const hex = (char: string) => char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return Array.from(text, (char) => named[char] ?? `\\u{${hex(char)}}`).join("");
}

interface Props {
  text: string;
  markBreaks?: boolean;
  /** For a file's text, in which a tab is only indentation. */
  keepTabs?: boolean;
}

/** Shows text so that nothing in it can hide: such characters become escapes, and line breaks get a mark. */
export function VisibleText({ text, markBreaks = true, keepTabs }: Props) {
  // Left-to-right override keeps right-to-left letters from reordering the words around them.
  return (
    <span dir="ltr" className="[unicode-bidi:isolate-override]">
      {text.split(keepTabs ? deceptiveButForTabs : deceptive).map((part, index) =>
        index % 2 === 0 ? (
          part.replaceAll("\n", markBreaks ? "↵\n" : "\n")
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: parts of one string have no other identity
          <span key={index} className="rounded-sm bg-danger-soft text-danger ring-1 ring-danger/40">
            {escapeAll(part)}
          </span>
        ),
      )}
    </span>
  );
}

/** A sentence from the backend, whose `quoted` parts are set as code. */
export function Sentence({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => {
    const Part = index % 2 === 0 ? "span" : "code";
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: parts of one string have no other identity
      <Part key={index} className={Part === "code" ? "rounded bg-hover px-1 py-px text-sm" : undefined}>
        <VisibleText text={part} />
      </Part>
    );
  });
}
