import { cpSync } from "node:fs";
import { join } from "node:path";
import {
  cardPath,
  cardText,
  column,
  drag,
  expectTitles,
  handle,
  panel,
  saved,
  startGated,
  tile,
  writeCards,
} from "./board-support";
import { expect, expectAccessible, test } from "./support";

const chip = (page, card, name) => tile(page, card).getByRole("button", { name, exact: true });

test("an agent gets into Done only with a fresh pass, and the board shows each step", async ({ page, app, open }) => {
  writeCards(app, "cart");
  await startGated(app, { doing: { limit: 3 } });
  await open("board");
  const { tool } = await app.agent();
  await expect(chip(page, "cart", "test: never run")).toBeVisible();

  await tool("update_card", { id: "cart", claim: "ada", column: "Doing" });
  await expect(tile(column(page, "Doing"), "cart")).toContainText("ada");
  await expect(tile(page, "cart")).not.toContainText("Proven");

  const finish = () => tool("update_card", { id: "cart", column: "Done" });
  const check = () => tool("run_action", { name: "test", card: "cart" });
  expect(await finish()).toMatchObject({ isError: true, error: expect.stringContaining("never run") });
  expect(await check()).toMatchObject({ exit_code: 0 });
  await expect(chip(page, "cart", "test: passed")).toBeVisible();

  app.write("src/cart.js", "export const total = 1;\n");
  expect(await finish()).toMatchObject({ isError: true, error: expect.stringContaining("stale") });
  await expect(chip(page, "cart", "test: stale")).toHaveAccessibleDescription(/src\/cart\.js/);
  await expectTitles(page, "Doing", ["cart"]);

  await check();
  await expect(chip(page, "cart", "test: passed")).toBeVisible();
  expect(await finish()).toMatchObject({ isError: false });
  await expect(tile(column(page, "Done"), "cart")).toContainText("Proven");

  await handle(page, "cart").click();
  const timeline = page.getByRole("region", { name: "Timeline" });
  await expect(timeline).toContainText("Doing → Done");
  await expect(timeline.getByRole("button", { name: /^Passed/ })).toHaveCount(2);
  await timeline
    .getByRole("button", { name: /^Passed/ })
    .first()
    .click();
  await expect(page.getByRole("region", { name: "Log", exact: true })).toContainText("ok");

  const clone = app.makeRepository("clone");
  cpSync(join(app.project, ".agent"), join(clone, ".agent"), { recursive: true });
  await app.call("projects.open", { project: clone });
  await open(`board?project=${clone}`);
  await expect(tile(column(page, "Done"), "cart")).toContainText("Reported");
});

test("a refused drag offers to run the checks and move, or a recorded override", async ({ page, app, open }) => {
  writeCards(app, "one", "two", { id: "busy", station: "Doing" });
  await startGated(app, { doing: { limit: 1 } });
  app.write("src/state.txt", "total is wrong\n");
  await open("board");

  await drag(page, "one", column(page, "Done"));
  const refusal = page.getByRole("dialog", { name: "Not ready for Done" });
  await expect(refusal.getByRole("listitem")).toHaveText(/test.*never run/i);
  await expectTitles(page, "Backlog", ["one", "two"]);
  await expectAccessible(page);
  await refusal.getByRole("button", { name: "Run them and move" }).click();
  await expect(page.getByRole("alert")).toContainText("test did not pass, so “one” stays in Backlog");
  await expect(chip(page, "one", "test: failed")).toBeVisible();
  await handle(page, "one").click();
  await expect(panel(page).getByRole("figure", { name: "Last failure" })).toContainText("total is wrong");

  app.write("src/state.txt", "ok\n");
  await drag(page, "one", column(page, "Done"));
  await refusal.getByRole("button", { name: "Run them and move" }).click();
  await expect(tile(column(page, "Done"), "one")).toContainText("Proven");
  await expect(panel(page).getByRole("figure", { name: "Last failure" })).toBeHidden();

  await drag(page, "two", column(page, "Doing"));
  const full = page.getByRole("dialog", { name: "Doing is full" });
  await expect(full.getByRole("button", { name: "Run them and move" })).toBeHidden();
  await full.getByRole("button", { name: "Override" }).click();
  await expect(tile(column(page, "Doing"), "two")).toContainText("Overridden");
  expect(await saved(app, "Doing")).toEqual(["busy", "two"]);
  expect(await app.call("requests.history", {})).toContainEqual(expect.objectContaining({ ruling: "override" }));

  app.write(cardPath("busy"), cardText("busy", { station: "Done" }));
  await expect(tile(column(page, "Done"), "busy")).toContainText("Unproven");
});

test("a chip waits for approval, then shows one live line and stops", async ({ page, app, open }) => {
  writeCards(app, "one", "two");
  app.write(".agent/actions.json", [{ name: "test", command: "echo '[3/20] compiling'; sleep 600" }]);
  await open("board");

  await Promise.all([page.waitForResponse("**/api/actions.run"), chip(page, "one", "test: never run").click()]);
  await expect(page.getByRole("dialog")).toContainText("compiling");
  await page.keyboard.press("Escape");
  await expect(tile(page, "one")).toContainText("Needs you");
  await chip(page, "one", "test: needs you").click();
  await page.getByRole("button", { name: "Allow once" }).click();

  await expect(tile(page, "one")).toContainText("[3/20] compiling");
  await expect(chip(page, "two", "test: running")).toBeVisible();
  await expect(tile(page, "two")).not.toContainText("compiling");
  await expectAccessible(page);
  await chip(page, "one", "Stop test").click();
  await expect(tile(page, "one")).not.toContainText("compiling");
  await expect(handle(page, "one")).toBeFocused();
  expect(await app.call("runs.list", {})).toMatchObject([{ status: "stopped", card: "one" }]);
});

test("a chip explains itself to the pointer and to the keyboard", async ({ page, app, open }) => {
  writeCards(app, "cart");
  await startGated(app);
  await open("board");
  const tooltip = page.getByRole("tooltip");
  const never = chip(page, "cart", "test: never run");
  await never.hover();
  await expect(tooltip).toContainText("Click to run");
  const [anchor, bubble] = [await never.boundingBox(), await tooltip.boundingBox()];
  expect(bubble.y - anchor.y - anchor.height).toBeCloseTo(6, 0);
  await page.mouse.move(0, 0);
  await expect(tooltip).toBeHidden();

  await handle(page, "cart").focus();
  await page.keyboard.press("Tab");
  await expect(never).toHaveAccessibleDescription(/Click to run/);
  await page.keyboard.press("Escape");
  await expect(tooltip).toBeHidden();
  await expect(never).toBeFocused();
});
