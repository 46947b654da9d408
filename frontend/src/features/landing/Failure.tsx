import type { LandingFailure } from "@/api";
import { openLog } from "@/lib/route";
import { FileNames } from "@/ui";

const LAST_LINES = 6;

/** Why a card did not land, with the files or the end of the log. */
export function Failure({ failure: { reason, files = [], log = "", run_id } }: { failure: LandingFailure }) {
  const tail = log.trimEnd().split("\n").slice(-LAST_LINES).join("\n");
  return (
    <>
      {reason}{" "}
      {run_id && (
        <button type="button" className="underline" onClick={() => openLog(run_id)}>
          Open the log
        </button>
      )}
      <FileNames names={files} />
      {tail && <pre className="wrap-anywhere mt-1.5 whitespace-pre-wrap font-mono text-sm">{tail.slice(-600)}</pre>}
    </>
  );
}
