import { utimesSync } from "node:fs";
import { join } from "node:path";
import {
  cardPath,
  column,
  drag,
  expectTitles,
  handle,
  hold,
  panel,
  saved,
  startGated,
  tile,
  writeCards,
} from "./board-support";
import { expect, expectAccessible, test } from "./support";

test("a day's work with the keyboard alone", async ({ page, app, open }) => {
  await startGated(app);
  await open("board");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await expect(page.getByRole("heading", { name: "No cards yet" })).toBeVisible();
  await expectAccessible(page);

  await press("c");
  await page.keyboard.type("First\nSecond\nThird\n");
  await expectTitles(page, "Backlog", ["First", "Second", "Third"]);
  await press("Escape");
  await expect(handle(page, "Third")).toBeFocused();

  await press("Shift+K", "Shift+ArrowUp");
  await expectTitles(page, "Backlog", ["Third", "First", "Second"]);
  await press("j", "Shift+L");
  await expectTitles(page, "Doing", ["First"]);
  await expect(handle(page, "First")).toBeFocused();
  await expect.poll(() => saved(app, "Backlog")).toEqual(["Third", "Second"]);

  await press("Shift+ArrowRight");
  await expect(page.getByRole("dialog", { name: "Not ready for Done" })).toBeVisible();
  await press("Escape");
  await expect(handle(page, "First")).toBeFocused();
  await press("r");
  await expect(tile(page, "First").getByRole("button", { name: "test: passed" })).toBeVisible();
  await press("m");
  await page.keyboard.type("done\n");
  await expect(tile(column(page, "Done"), "First")).toContainText("Proven");
  await expect(handle(page, "First")).toBeFocused();

  await press("h", "e");
  await expect(page.getByRole("textbox", { name: "Description text" })).toBeFocused();
  await page.keyboard.type("Mind the cache");
  await press("ControlOrMeta+Enter");
  await expect(page.getByRole("button", { name: "Edit description" })).toBeVisible();
  await press("j");
  await expect(panel(page).getByRole("textbox", { name: "Title" })).toHaveValue("Second");
  await press("Escape");
  await expect(panel(page)).toBeHidden();
  await expect(handle(page, "Second")).toBeFocused();

  await press("Delete");
  await expectTitles(page, "Backlog", ["Third"]);
  await expect(handle(page, "Third")).toBeFocused();
  await expect(page.getByRole("button", { name: "Undo" })).toBeVisible();
  await press("ControlOrMeta+z");
  await expect(handle(page, "Second")).toBeFocused();
  await expectTitles(page, "Backlog", ["Third", "Second"]);

  await press("/");
  await page.keyboard.type("cache");
  await expectTitles(page, "Backlog", ["Third"]);
  await press("Enter");
  await expect(handle(page, "Third")).toBeFocused();
  await press("x");
  await expectTitles(page, "Backlog", ["Third", "Second"]);
});

test("dragging reorders, moves before the backend answers, and Escape cancels", async ({ page, app, open }) => {
  writeCards(app, "a", "b", "c", { id: "d", station: "Doing" });
  await open("board");

  await drag(page, "c", tile(page, "a"), 0.2);
  await expectTitles(page, "Backlog", ["c", "a", "b"]);
  await expect.poll(() => saved(app, "Backlog")).toEqual(["c", "a", "b"]);
  await expect(panel(page)).toBeHidden();

  await hold(page, "a", column(page, "Done"));
  await page.keyboard.press("Escape");
  await page.mouse.up();

  const held = {};
  await page.route("**/api/cards.move", (route) => {
    held.route = route;
  });
  await drag(page, "b", tile(page, "d"), 0.2);
  await expectTitles(page, "Doing", ["b", "d"]);
  expect(await saved(app, "Doing")).toEqual(["d"]);
  await expect.poll(() => held.route).toBeTruthy();
  await held.route.continue();
  await expect.poll(() => saved(app, "Doing")).toEqual(["b", "d"]);
  expect(await saved(app, "Backlog")).toEqual(["c", "a"]);
  await expect(handle(page, "b")).toBeFocused();
});

test("a long column draws few cards, keeps the focus and scrolls under a drag", async ({ page, app, open }) => {
  writeCards(app, ...Array.from({ length: 1000 }, (_, n) => `card-${n}`));
  await open("board");
  await expect(column(page, "Backlog")).toContainText("1,000");
  expect(await column(page, "Backlog").getByRole("listitem").count()).toBeLessThan(40);

  await page.keyboard.press("j");
  await handle(page, "card-3").hover();
  await page.mouse.wheel(0, 20_000);
  await expect(tile(page, "card-3")).toBeHidden();
  await expect(handle(page, "card-0")).toBeFocused();
  await page.keyboard.press("End");
  await expect(handle(page, "card-999")).toBeFocused();
  await expect(handle(page, "card-999")).toBeInViewport();
  await page.keyboard.press("Home");
  await expect(handle(page, "card-0")).toBeInViewport();

  await hold(page, "card-0", column(page, "Backlog"), 0.995);
  await expect
    .poll(() =>
      page
        .locator("[data-scroller]")
        .first()
        .evaluate((list) => list.scrollTop),
    )
    .toBeGreaterThan(900);
  await page.mouse.up();
  await page.getByRole("button", { name: /^Change \d+ files/ }).click();
  await expect.poll(async () => (await saved(app, "Backlog")).indexOf("card-0")).toBeGreaterThan(20);
  await expect(handle(page, "card-0")).toBeInViewport();
});

test("filters narrow the board, and old finished cards fold away", async ({ page, app, open }) => {
  writeCards(
    app,
    { id: "a", labels: "bug", assignee: "ada" },
    { id: "b", labels: "bug, ui", needs_human: true },
    "c",
    { id: "recent", station: "Done" },
    { id: "ancient", station: "Done", labels: "ui" },
  );
  utimesSync(join(app.project, cardPath("ancient")), new Date(0), new Date(0));
  await open("board");
  const pick = async (filter, name) => {
    await page.getByRole("button", { name: `Filter by ${filter}` }).click();
    await page.getByRole("menuitemcheckbox", { name }).click();
  };
  await expectTitles(page, "Done", ["recent"]);

  await pick("label", "bug");
  await expectTitles(page, "Backlog", ["a", "b"]);
  await pick("assignee", "Unassigned");
  await expectTitles(page, "Backlog", ["b"]);
  await expect(column(page, "Backlog")).toContainText("1 of 3");
  await pick("label", "ui");
  await expectTitles(page, "Done", ["ancient"]);
  await page.getByRole("button", { name: "Clear filters" }).click();
  await page.getByRole("button", { name: "Show 1 older card" }).click();
  await expectTitles(page, "Done", ["recent", "ancient"]);
  await page.getByRole("button", { name: "Needs me" }).click();
  await expectTitles(page, "Backlog", ["b"]);
});

test("the keys act on the card in the panel, even one that the filter hides", async ({ page, app, open }) => {
  writeCards(app, "apple", "pear");
  await open("board");
  await handle(page, "apple").click();
  await page.getByRole("searchbox", { name: "Search cards" }).fill("pear");
  await expectTitles(page, "Backlog", ["pear"]);
  await handle(page, "pear").focus();
  await panel(page).getByText("No description.").click();
  await page.keyboard.press("Delete");
  await expect.poll(() => saved(app, "Backlog")).toEqual(["pear"]);
});

test("columns are added, renamed, reordered, limited and removed", async ({ page, app, open }) => {
  writeCards(app, "a");
  await startGated(app);
  app.write(".agent/actions.json", [
    ...JSON.parse(app.read(".agent/actions.json")),
    { name: "dev", command: "sleep 9", service: true },
  ]);
  await open("board");
  await expect(page.getByText("1 change made outside")).toBeVisible();
  await page.getByRole("button", { name: "Edit columns" }).click();
  const dialog = page.getByRole("dialog", { name: "Columns" });
  const row = (name) => dialog.getByRole("group", { name });
  await expectAccessible(page);

  await expect(row("Backlog").getByRole("button", { name: /first move its 1 card/ })).toBeDisabled();
  await row("Backlog").getByLabel("Name").fill("Ideas");
  await row("Doing").getByRole("button", { name: "Remove" }).click();
  await dialog.getByRole("button", { name: "Add column" }).click();
  await page.keyboard.type("Done");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog.getByRole("alert")).toContainText("same column");
  await row("New column").getByLabel("Name").fill("Review");
  await row("New column").getByLabel("Limit").fill("2");
  await row("New column").getByRole("button", { name: "Move earlier" }).click();
  await row("New column").getByRole("button", { name: "Requires" }).click();
  await expect(page.getByRole("menuitemcheckbox")).toHaveText(["test"]);
  await page.getByRole("menuitemcheckbox", { name: "test" }).click();
  await dialog.getByRole("button", { name: "Actions on every card" }).click();
  await page.getByRole("menuitemcheckbox", { name: "test" }).click();
  await dialog.getByRole("button", { name: "Save" }).click();

  await expect(page.locator("[data-column] h2")).toHaveText(["Ideas", "Review", "Done"]);
  await expectTitles(page, "Ideas", ["a"]);
  await expect(column(page, "Review")).toContainText(/0 \/ 2.*Requires test/);
  expect(JSON.parse(app.read(".agent/board.json"))).toEqual({
    actions: ["test"],
    columns: [
      { name: "Ideas" },
      { name: "Review", limit: 2, requires: ["test"] },
      { name: "Done", requires: ["test"] },
    ],
  });
});
