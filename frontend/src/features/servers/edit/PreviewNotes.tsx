import { KeyRound, TriangleAlert } from "lucide-react";
import type { ServerPreview } from "@/api";
import { KeychainWarning } from "@/features/secrets/keychain";
import { plural } from "@/lib/format";
import { Callout } from "@/ui";

/** What saving does besides the diff: the tokens that move, and what may surprise. */
export function PreviewNotes({ preview: { secrets, warnings } }: { preview: ServerPreview }) {
  if (secrets.length + warnings.length === 0) return null;
  return (
    <div className="flex flex-col gap-2">
      {secrets.length > 0 && (
        <>
          <Callout tone="accent" icon={KeyRound}>
            {plural(secrets.length, "token moves", "tokens move")} to your keychain. The file gets only a reference.
            <ul aria-label="Tokens" className="text-muted text-sm">
              {secrets.map(({ name, server, field }) => (
                <li key={name}>
                  {server}, {field} → <code className="text-fg">{`\${${name}}`}</code>
                </li>
              ))}
            </ul>
          </Callout>
          <KeychainWarning />
        </>
      )}
      {warnings.map((warning) => (
        <Callout key={warning} icon={TriangleAlert}>
          {warning}
        </Callout>
      ))}
    </div>
  );
}
