import { expect, expectAccessible, test } from "./support";

test("the owner sees the project's tools, and prefers them", async ({ app, page, open }) => {
  app.write(".venv/pyvenv.cfg", "home = /usr/bin\n");
  await open("settings");
  await expect(page.getByText(".venv/bin")).toBeVisible();
  const prefer = page.getByRole("switch", { name: "Prefer the project's tools outside the sandbox" });
  await prefer.click();
  await expect(prefer).toBeChecked();
  await page.reload();
  await expect(prefer).toBeChecked();
  await expectAccessible(page);
});
