import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Route } from "@playwright/test";
import { cardPath, cardText, expectTitles, handle, panel, tile, writeCards } from "./board-support";
import { expect, expectAccessible, test } from "./support";

const editor = (page) => page.getByRole("textbox", { name: "Description text" });
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function append(page, text) {
  await button(page, "Edit description").click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

test("the panel edits every part of a card", async ({ page, app, open }) => {
  writeCards(app, { id: "cart", assignee: "ada", body: "- [ ] add\n- [ ] remove\n- [ ] total\n" });
  app.write(".agent/actions.json", [{ name: "lint", command: "true" }]);
  await open("board");
  const { tool } = await app.agent();
  await tool("update_card", { id: "cart", question: "Which currency?" });
  await expect(tile(page, "cart")).toContainText("Needs you");
  await handle(page, "cart").click();
  await expect(panel(page).getByRole("checkbox")).toHaveCount(3);
  await expectAccessible(page);

  await panel(page).getByRole("checkbox", { name: "add" }).click();
  await panel(page).getByRole("checkbox", { name: "total" }).click();
  await expect(tile(page, "cart").getByRole("img", { name: "Checklist: 2 of 3" })).toBeVisible();
  await page.getByRole("textbox", { name: "Answer to Q1" }).fill("Euro");
  await button(page, "Answer").click();
  await expect(tile(page, "cart")).not.toContainText("Needs you");
  await button(page, "Release").click();
  await expect(tile(page, "cart")).not.toContainText("ada");
  await page.getByLabel("Add label").fill("bug, ui");
  await page.keyboard.press("Enter");
  await button(page, "Remove label bug").click();
  await button(page, "Link action").click();
  await page.getByRole("menuitemcheckbox", { name: "lint" }).click();
  await expect(tile(page, "cart").getByRole("button", { name: "lint: never run" })).toBeVisible();
  await page.getByRole("textbox", { name: "Note" }).fill("Rounding is next");
  await button(page, "Add note").click();
  await expect(page.getByRole("region", { name: "Timeline" }).getByRole("list")).toContainText("Rounding is next");
  await page.getByRole("textbox", { name: "Title" }).fill("Cart: totals");
  await page.keyboard.press("Enter");
  await expectTitles(page, "Backlog", ["Cart: totals"]);

  await expect.poll(() => app.read(cardPath("cart"))).toContain("title: Cart: totals\n");
  const file = app.read(cardPath("cart"));
  for (const part of ["- [x] add\n- [ ] remove\n- [x] total\n", "labels: ui\n", "actions: lint\n", "\nEuro\n"]) {
    expect(file).toContain(part);
  }
  expect(file).not.toContain("ada");
});

test("outside edits show at once: rename-on-save, a checkout, a broken file", async ({ page, app, open }) => {
  writeCards(app, { id: "cart", body: "First text\n" });
  app.git("add", ".");
  app.git("commit", "-qm", "cards");
  await open("board");
  await handle(page, "cart").click();
  await expect(panel(page)).toContainText("First text");

  app.git("checkout", "-qb", "other");
  app.write(`${cardPath("cart")}~`, cardText("cart", { title: "Basket", station: "Doing", body: "Second text\n" }));
  renameSync(join(app.project, `${cardPath("cart")}~`), join(app.project, cardPath("cart")));
  writeCards(app, "extra");
  await expectTitles(page, "Doing", ["Basket"]);
  await expect(panel(page)).toContainText("Second text");
  await expect(handle(page, "Basket")).toBeFocused();

  app.git("add", ".");
  app.git("commit", "-qm", "more");
  app.git("checkout", "-q", "main");
  await expectTitles(page, "Backlog", ["cart"]);
  await expect(panel(page)).toContainText("First text");

  app.write(".agent/board.json", '{\n"columns": [\n}');
  await expect(page.getByRole("button", { name: ".agent/board.json:3" }).first()).toBeVisible();
  await expectTitles(page, "Backlog", ["cart"]);
});

test("a conflict shows both texts and loses neither", async ({ page, app, open }) => {
  const outside = (body, fields = {}) => app.write(cardPath("cart"), cardText("cart", { body, ...fields }));
  const onDisk = () => expect.poll(() => app.read(cardPath("cart")));
  outside("Intro\n\nEnd\n");
  await open("board");
  await handle(page, "cart").click();

  await append(page, "Mine one");
  outside("Intro\n\nEnd\n", { assignee: "ada" });
  await button(page, "Save").click();
  await onDisk().toMatch(/assignee: ada.*Mine one/s);

  await append(page, "\nMine two");
  outside(app.read(cardPath("cart")).split("---\n")[2].replace("Intro", "Their intro"));
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("figure", { name: "Their change" })).toContainText("Their intro");
  await expect(editor(page)).toContainText("Mine two");
  await onDisk().not.toContain("Mine two");
  await expectAccessible(page);
  await button(page, "Merge both").click();
  await button(page, "Save").click();
  await onDisk().toMatch(/Their intro.*Mine one.*Mine two/s);

  await append(page, "Mine three");
  outside("Only theirs\n");
  await button(page, "Keep mine").click();
  await onDisk().toContain("Mine three");
  await button(page, "Undo").click();
  await onDisk().toContain("Only theirs");
  await expect(editor(page)).toContainText("Mine three");
});

test("a draft outlasts another card, another screen, a reload and its own file", async ({ page, app, open }) => {
  writeCards(app, "one", "two");
  await open("board");
  await handle(page, "one").click();
  await append(page, "Half a **thought**");
  await page.getByRole("radio", { name: "Preview" }).click();
  await expect(panel(page).locator("strong")).toHaveText("thought");
  await handle(page, "two").click();
  await expect(editor(page)).toBeHidden();
  await open("runs");
  await page.reload();
  await open("board");
  await expect(tile(page, "one")).toContainText("Draft");
  await handle(page, "one").click();
  await expect(editor(page)).toHaveText("Half a **thought**");

  rmSync(join(app.project, cardPath("one")));
  await button(page, "Save the draft as a new card").click();
  await expect(panel(page).locator("strong")).toHaveText("thought");
  await expectTitles(page, "Backlog", ["two", "one"]);
});

test("a card's text stays text", async ({ page, app, open }) => {
  const title = '<img src=x onerror="window.ran=1">';
  const body = [
    "<script>window.ran=1</script>",
    '<iframe src="/framed"></iframe>',
    "[press](javascript:window.ran=1) ![pixel](/pixel.png) [docs](https://example.com/docs)",
  ].join("\n\n");
  writeCards(app, { id: "odd", title, labels: "<b>bold</b>", assignee: "<i>me</i>", actions: "constructor", body });
  const fetched = [];
  page.on("request", (request) => /\/(x|framed|pixel\.png)$/.test(request.url()) && fetched.push(request.url()));
  await open("board");
  await handle(page, title).click();

  await expect(panel(page)).toContainText("<script>window.ran=1</script>");
  await expect(tile(page, title)).toContainText("<b>bold</b>");
  await expect(tile(page, title).getByRole("button", { name: "constructor: never run" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Description" }).getByRole("link")).toHaveText(["docs"]);
  await panel(page).getByText("press", { exact: true }).click();
  await expect(page.locator("main").locator("img, iframe, script, b, i")).toHaveCount(0);
  expect(await page.evaluate("window.ran")).toBeUndefined();
  expect(fetched).toEqual([]);
});

test("a card stays compact with many labels and actions, and reads at once", async ({ page, app, open }) => {
  const labels = "accessibility, documentation, infrastructure, performance";
  writeCards(app, { id: "busy", labels, body: "Some **bold** words\n\n- [ ] one\n" }, "plain");
  const names = ["test", "a1", "a2", "a3", "a4", "a5", "a6", "a7"];
  app.write(
    ".agent/actions.json",
    names.map((name) => ({ name, command: "true" })),
  );
  await open("board");
  await expect(tile(page, "busy").getByRole("button", { name: "test: never run" })).toBeVisible();
  await expect(tile(page, "busy")).toContainText("accessibility+3");
  const height = async (name) => (await tile(page, name).boundingBox()).height;
  expect(await height("busy")).toBe(await height("plain"));

  const renderer = new Promise<Route>((resolve) => void page.route("**/MarkdownBody-*.js", resolve));
  await handle(page, "busy").click();
  await expect(panel(page)).toContainText("Some **bold** words");
  await (await renderer).continue();
  await expect(panel(page)).toContainText("Some bold words");

  await expect(button(page, "a7: never run")).toBeHidden();
  await button(page, "3 more").click();
  await expect(button(page, "a7: never run")).toBeVisible();
});
