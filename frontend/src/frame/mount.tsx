import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "@/api";
import { guardPresses } from "@/lib/pressOnce";
import { toastError } from "@/ui";
import { App } from "./App";

export function mount() {
  queryClient.getMutationCache().config.onError = (error, _input, _result, mutation) => {
    if (!mutation.meta?.quiet) toastError(error);
  };
  guardPresses();
  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  );
}
