/** One of the app's own sentences, with its `commands` set as code. */
export function Prose({ text }: { text: string }) {
  return text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: parts of one string have no other identity
      <code key={index} className="select-all text-sm">
        {part}
      </code>
    ),
  );
}
