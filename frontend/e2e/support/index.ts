import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { App } from "./app";

export { expect };

interface Fixtures {
  /** Not yet started, so that a test can write files first. */
  app: App;
  /** Starts the app unless it runs, signs in, and shows a screen. */
  open: (screen?: string) => Promise<void>;
  /** Unless a test sets this, the owner has already declined the sandbox, so that its offer is not in the way. */
  offersSandbox: boolean;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  app: async ({}, use) => {
    const app = new App();
    await use(app);
    await app.dispose();
  },

  page: async ({ page, app }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (message) => {
      // The browser also logs every refused operation, and every attempt to reach a stopped server.
      const refused = /status of [45]\d\d/.test(message.text()) && message.location().url.includes("/api/");
      const unreachable = app.wasStopped && message.text().includes("net::ERR_");
      if (message.type() === "error" && !refused && !unreachable) errors.push(message.text());
    });
    await use(page);
    expect(errors, "errors in the console").toEqual([]);
  },

  offersSandbox: [false, { option: true }],

  open: async ({ page, app, offersSandbox }, use) => {
    await use(async (screen) => {
      if (!app.browserURL) await app.start();
      if (page.url() === "about:blank") {
        if (!offersSandbox) await app.declineSandbox();
        await page.goto(app.browserURL);
      }
      await expect(page.locator("nav[aria-label=Projects]")).toBeVisible();
      if (screen) await page.evaluate((hash) => location.assign(hash), `#/${screen}`);
    });
  },
});

/** Checks what is on screen against WCAG 2.1 AA, in both themes. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    const axe = new AxeBuilder({ page }).setLegacyMode().withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]);
    const { violations } = await axe.analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect(found, `accessibility in the ${colorScheme} theme`).toEqual([]);
  }
}
