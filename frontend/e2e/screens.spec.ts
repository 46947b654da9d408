import { readFileSync } from "node:fs";
import { cardPath, handle, panel, writeCards } from "./board-support";
import { expect, expectAccessible, test } from "./support";

const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index).join("\n");

test("a log is copied and downloaded whole, however far it scrolled", async ({ page, context, app, open }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  app.write(".agent/actions.json", [{ name: "count", command: "seq 1 60000", toolbar: true }]);
  await app.start();
  await app.trust();
  await open("runs");
  await page.getByRole("button", { name: "Run count" }).dblclick();
  const log = page.getByRole("log");
  const line = (number) => log.getByText(String(number), { exact: true });
  const pastItsEnd = { position: { x: 200, y: 9 } };
  await expect(line(60000)).toBeInViewport();
  expect(await app.call("runs.list", { project: app.project })).toHaveLength(1);

  await test.step("a drag during which the log scrolls", async () => {
    await page.getByRole("button", { name: "Go to the start" }).click();
    await line(2).hover({ position: { x: 1, y: 7 } });
    await page.mouse.down();
    await line(4).hover();
    await page.mouse.wheel(0, 18 * 300);
    await line(305).locator("..").hover(pastItsEnd);
    await page.mouse.up();
    await page.keyboard.press("ControlOrMeta+c");
    await expect.poll(clipboard).toBe(numbers(2, 305));
  });

  await test.step("a selection whose start is no longer loaded", async () => {
    await page.getByRole("button", { name: "Follow the output" }).click();
    await line(59999)
      .locator("..")
      .click({ ...pastItsEnd, modifiers: ["Shift"] });
    await page.keyboard.press("ControlOrMeta+c");
    await expect.poll(async () => (await clipboard()) === numbers(2, 59999)).toBe(true);
  });

  const whole = `${numbers(1, 60000)}\n`;
  for (const copyAll of [
    () => log.press("ControlOrMeta+a").then(() => page.keyboard.press("ControlOrMeta+c")),
    () => page.getByRole("button", { name: "Copy the output" }).click(),
  ]) {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await copyAll();
    await expect.poll(async () => (await clipboard()) === whole).toBe(true);
  }

  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the output" }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toMatch(/^count-.+\.log$/);
  expect(readFileSync(await download.path(), "utf8") === whole).toBe(true);
});

test("a title that could not be saved is not shown as the card's, and is not lost", async ({ page, app, open }) => {
  writeCards(app, "cart");
  await open();
  await handle(page, "cart").click();
  await page.route("**/api/cards.edit", (route) =>
    route.fulfill({ json: { error: { code: "internal", message: "The disk is full." } } }),
  );
  const title = page.getByRole("textbox", { name: "Title" });
  await title.fill("Basket");
  await title.press("Enter");
  await expect(panel(page)).toContainText("The title “Basket” is not saved.");
  await expect(title).toHaveValue("cart");

  await page.unrouteAll();
  await page.reload();
  await expect(title).toHaveValue("cart");
  await page.getByRole("button", { name: "Save it" }).click();
  await expect(title).toHaveValue("Basket");
  await expect.poll(() => app.read(cardPath("cart"))).toContain("title: Basket\n");
  await expect(panel(page)).not.toContainText("is not saved");
});

test("a shortcut cannot take keys that are in use", async ({ page, app, open }) => {
  app.write(".agent/actions.json", [
    { name: "deploy", command: "true", shortcut: "cmd-k" },
    { name: "test", command: "true", shortcut: "alt-t" },
  ]);
  await app.start();
  await app.trust();
  await open("actions");
  await expect(page.getByRole("listitem", { name: "deploy" })).toContainText("already opens the command palette");
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Edit deploy" }).click();
  const field = page.getByLabel("Shortcut");
  await field.press("Alt+d");
  await field.press("Alt+t");
  await expect(page.getByRole("dialog")).toContainText("is the shortcut of test.");
  await field.press("ControlOrMeta+k");
  await expect(page.getByRole("dialog")).toContainText("already opens the command palette");
  await expect(field).toHaveValue(/ D$/);
  await expectAccessible(page);
  expect(await app.call("runs.list", { project: app.project })).toHaveLength(0);
});
