import { KeyRound, Trash2, TriangleAlert } from "lucide-react";
import type { ServerPreview } from "@/api";
import { KeychainWarning } from "@/features/secrets";
import { plural } from "@/lib/format";
import { Callout } from "@/ui";

/** What saving does besides the diff: the tokens that move or are deleted, and what may surprise. */
export function PreviewNotes({ preview: { secrets, deleted, signed_out, warnings } }: { preview: ServerPreview }) {
  const unused = [...deleted, ...signed_out.map((server) => `The sign-in of ${server}`)];
  if (secrets.length + unused.length + warnings.length === 0) return null;
  return (
    <div className="flex flex-col gap-2">
      {secrets.length > 0 && (
        <>
          <Callout tone="accent" icon={KeyRound}>
            {plural(secrets.length, "token moves", "tokens move")} to your keychain. The file gets a reference in place
            of each.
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
      {unused.length > 0 && (
        <Callout icon={Trash2}>
          No server needs {unused.length === 1 ? "this" : "these"} any more, so saving deletes{" "}
          {unused.length === 1 ? "it" : "them"} from your keychain.
          <ul aria-label="Deleted from the keychain" className="text-muted text-sm">
            {unused.map((item) => (
              <li key={item}>{item}</li>
            ))}
          </ul>
        </Callout>
      )}
      {warnings.map((warning) => (
        <Callout key={warning} icon={TriangleAlert}>
          {warning}
        </Callout>
      ))}
    </div>
  );
}
