import { handle, panel, startGated, tile, writeCards } from "./board-support";
import { expect, expectAccessible, test } from "./support";

test("the palette reaches cards, actions, screens, commands and projects", async ({ page, app, open }) => {
  writeCards(app, { id: "a", title: "Café menu" }, { id: "b", title: "Checkout", body: "Uses the ledger.\n" });
  await startGated(app);
  await app.call("projects.open", { project: app.makeRepository("blog") });
  await open(`board?project=${app.project}`);
  await expect(tile(page, "Checkout")).toBeVisible();
  const choose = async (typed, name) => {
    await page.keyboard.press("ControlOrMeta+k");
    await page.keyboard.type(typed);
    await expect(page.getByRole("option", { selected: true })).toContainText(name);
    await page.keyboard.press("Enter");
  };

  await choose("cafe", "Café menu");
  await expect(panel(page).getByRole("textbox", { name: "Title" })).toHaveValue("Café menu");
  await choose("test", "Run test");
  await expect(tile(page, "Café menu").getByRole("button", { name: "test: passed" })).toBeVisible();
  expect(await app.call("runs.list", {})).toMatchObject([{ action: "test", card: "a" }]);

  await choose("runs", "Go to Runs");
  await expect(page).toHaveURL(/#\/runs/);
  await choose("ledger", "Checkout");
  await expect(panel(page)).toContainText("Uses the ledger.");
  await choose("new card", "New card");
  await expect(page.getByRole("textbox", { name: "New card title" })).toBeFocused();
  await choose("blog", "Switch to blog");
  await expect(page.getByRole("heading", { name: "No cards yet" })).toBeVisible();
});

test("the palette and the help are accessible, and give the focus back", async ({ page, app, open }) => {
  writeCards(app, "a");
  await open("board");
  await handle(page, "a").focus();

  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("option", { name: "Move to Doing" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.type("zzzz");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(handle(page, "a")).toBeFocused();

  await page.setViewportSize({ width: 900, height: 600 });
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Move card left");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(handle(page, "a")).toBeFocused();
});
