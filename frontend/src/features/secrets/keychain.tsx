import { LoaderCircle, LockKeyhole, ShieldCheck } from "lucide-react";
import { useOp } from "@/api";
import { Button, Callout, StateLabel } from "@/ui";

// Asking may bring up the system's unlock dialog, so it is done only while one of these is shown.
const useKeychain = () => useOp("secrets.keychain", {}, { fresh: true });

/** Says so if secrets cannot be stored now, and is otherwise nothing. */
export function KeychainWarning() {
  const { data, error, isFetching, refetch } = useKeychain();
  const cause = error?.message ?? (data?.available ? undefined : data?.error);
  if (!cause) return null;
  const again = (
    <Button size="sm" busy={isFetching} onClick={() => refetch()}>
      Check again
    </Button>
  );
  return (
    <Callout tone="danger" icon={LockKeyhole} actions={again}>
      {cause}
      <p className="text-muted text-sm">Runboard never falls back to plain text. Environment variables still work.</p>
    </Callout>
  );
}

export function KeychainStatus() {
  const { data, isPending } = useKeychain();
  if (!isPending && !data?.available) return <KeychainWarning />;
  return (
    <div role="status" className="flex items-center gap-3 rounded-lg border px-3 py-2">
      {isPending ? (
        <StateLabel icon={LoaderCircle}>Asking the keychain…</StateLabel>
      ) : (
        <>
          <StateLabel tone="ok" icon={ShieldCheck} className="font-medium">
            Keychain available
          </StateLabel>
          <span className="text-muted">Values are never shown. All but weak ones are masked in output.</span>
        </>
      )}
    </div>
  );
}
