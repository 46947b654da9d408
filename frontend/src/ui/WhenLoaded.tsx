import { type ReactNode, Suspense, useDeferredValue } from "react";

/**
 * Shows lazy children as soon as their code is here. A bare Suspense holds them back for 300 ms once it has shown
 * its fallback; a deferred render never shows one.
 */
export function WhenLoaded({ fallback, children }: { fallback?: ReactNode; children: ReactNode }) {
  const ready = useDeferredValue(true, false);
  return <Suspense fallback={fallback}>{ready ? children : fallback}</Suspense>;
}
