import { expect, expectAccessible, test } from "./support";

test("a confined run's changes are shown, undone, forced and redone", async ({ app, open, page }) => {
  app.write("src/cart.js", "const total = 1;\nexport { total };\n");
  app.write("notes.md", "Mine\n");
  await app.start();
  const turnedOn = await app.cli("sandbox", "on");
  test.skip(turnedOn.code !== 0, turnedOn.stderr);
  const { tool } = await app.agent();
  await tool("run_command", { command: "sed -i.old s/1/2/ src/cart.js; rm src/cart.js.old notes.md" });
  app.write("src/cart.js", "edited since\n");

  await open("runs");
  await page.getByText("2 files", { exact: true }).click();
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("list", { name: "Left as it is" })).toHaveText("src/cart.jsIt has changed since.");
  await expect(dialog.getByText("const total = 2;")).toBeVisible();
  expect(app.read("notes.md")).toBe("Mine\n");
  await expectAccessible(page);

  await dialog.getByRole("button", { name: "Replace 1 path anyway" }).click();
  await expect(dialog.getByText("Undone with force")).toBeVisible();
  expect(app.read("src/cart.js")).toContain("total = 1");
  await dialog.getByRole("button", { name: "Redo" }).click();
  await expect(dialog.getByText("Redone by")).toBeVisible();
  expect(app.read("src/cart.js")).toBe("edited since\n");
});
