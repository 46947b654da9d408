import { VisibleText } from "./VisibleText";

const NAMED = 12;

export function FileNames({ names }: { names: string[] }) {
  if (names.length === 0) return null;
  return (
    <ul className="wrap-anywhere mt-1.5 font-mono text-fg text-sm">
      {names.slice(0, NAMED).map((name) => (
        <li key={name}>
          <VisibleText text={name} />
        </li>
      ))}
      {names.length > NAMED && <li className="font-sans text-muted">and {names.length - NAMED} more</li>}
    </ul>
  );
}
