/** Under the C locale WebKitGTK reports the language "C", and libraries that hand it to Intl fail to load. */
export function repairLanguage() {
  try {
    Intl.getCanonicalLocales(navigator.language);
  } catch {
    Object.defineProperty(navigator, "language", { value: "en-US" });
  }
}
