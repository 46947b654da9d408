import { type ReactNode, Suspense, useDeferredValue } from "react";

interface Props {
  fallback?: ReactNode;
  /** The children are not lazy after all, so they are in the first frame. */
  loaded?: boolean;
  children: ReactNode;
}

/**
 * Shows lazy children as soon as their code is here. A bare Suspense holds them back for 300 ms once it has shown
 * its fallback; a deferred render never shows one.
 */
export function WhenLoaded({ fallback, loaded = false, children }: Props) {
  const ready = useDeferredValue(true, loaded);
  return <Suspense fallback={fallback}>{ready ? children : fallback}</Suspense>;
}
