import "./styles.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { adoptKey, queryClient, reportFocus, startEvents } from "./api";
import { App } from "./frame/App";
import { repairLanguage } from "./lib/locale";
import { applyTheme } from "./lib/theme";
import { toastError } from "./ui";

repairLanguage();
applyTheme();
adoptKey();
addEventListener("hashchange", () => adoptKey() && location.reload());
startEvents();
reportFocus();

queryClient.getMutationCache().config.onError = (error, _input, _result, mutation) => {
  if (!mutation.meta?.quiet) toastError(error);
};

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
