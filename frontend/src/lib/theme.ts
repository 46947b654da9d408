import { createStore, useStore } from "./store";

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const shown = createStore("light");

/** Applies "light", "dark" or "system", and remembers it so that the next start does not flash. */
export function applyTheme(choice = localStorage.getItem("theme") ?? "system") {
  localStorage.setItem("theme", choice);
  const theme = choice === "dark" || (choice !== "light" && systemDark.matches) ? "dark" : "light";
  document.documentElement.dataset.theme = theme;
  shown.set(theme);
}

systemDark.addEventListener("change", () => applyTheme());

/** The theme on screen, for what is drawn without CSS. */
export const useShownTheme = () => useStore(shown);
