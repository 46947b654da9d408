import { TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { type CardRef, refresh, useOp } from "@/api";
import { FindingList } from "./FindingList";
import { allClear, claimOf, concernsOf } from "./words";

/** A card's findings for a dialog, where they are only read. */
export function FindingsNote({ subject }: { subject: CardRef }) {
  const { data: findings, error } = useOp("findings.get", subject, { fresh: true });
  // The strip behind the dialog may hold an answer from before the latest edit.
  useEffect(() => refresh("findings.get"), []);
  if (findings?.read === false) return null;
  const concerns = findings ? concernsOf(findings) : [];
  return (
    <section aria-label="Tests and checks" className="flex shrink-0 flex-col gap-1 rounded-lg border px-3 py-2 text-sm">
      {error && <p className="text-muted">The tests and checks could not be looked at. {error.message}</p>}
      {!findings && !error && <p className="text-muted">Looking at the tests and checks…</p>}
      {findings && concerns.length === 0 && <p className="text-muted">{allClear(findings)}</p>}
      {findings && concerns.length > 0 && (
        <>
          <h3 className="flex gap-1.5 font-medium">
            <TriangleAlert className="mt-0.5 text-danger" />
            {concerns.join(" · ")}
          </h3>
          <FindingList findings={findings} limit={4} />
        </>
      )}
      {findings?.base_run && <p className="text-muted">{claimOf(findings.base_run, findings.new_tests)}</p>}
    </section>
  );
}
