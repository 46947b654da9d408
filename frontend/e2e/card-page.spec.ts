import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { handle, writeCards } from "./board-support";
import { expect, expectAccessible, test } from "./support";
import type { App } from "./support/app";

test.use({ viewport: { width: 900, height: 600 } });

const numbered = (count: number, word = "line") =>
  Array.from({ length: count }, (_, index) => `const ${word}${index + 1} = ${index + 1};\n`).join("");
const changes = (page: Page) => page.getByRole("region", { name: "Changed lines" });
const header = (page: Page, path: string) => page.locator(`[data-file-header="${path}"]`);

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Commits the files, gives a card a worktree, and returns the way to a file in that. */
async function startCard(app: App, files: Record<string, unknown>) {
  writeCards(app, "Tidy");
  app.write(join(app.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  for (const [path, content] of Object.entries(files)) app.write(path, content);
  app.git("add", "-A");
  app.git("commit", "-qm", "Start");
  await app.start();
  await app.trust();
  const { dir } = await app.call("worktrees.create", { project: app.project, card: "Tidy" });
  return (path = "") => join(dir, path);
}

async function openPage(page: Page, open) {
  await open("board");
  await handle(page, "Tidy").click();
  await page.getByRole("button", { name: /^Review \d+ files?$/ }).press("Enter");
  await expect(changes(page)).toBeFocused();
}

test("a change is read, commented on, reverted and committed from the keyboard", async ({ app, page, open }) => {
  const inCard = await startCard(app, { "a.js": numbered(60) });
  app.write(inCard("a.js"), numbered(60).replace("line5 ", "fifth ").replace("line50 ", "fiftieth "));
  app.write(inCard("b.js"), "const tag = '<img src=x onerror=alert(1)>';\n");
  await openPage(page, open);
  await expect(changes(page)).toContainText("const fifth = 5;");
  await expect(changes(page)).not.toContainText("line15 ");
  await expectAccessible(page);

  await test.step("comment on a range", async () => {
    await press(page, "n", "j", "Shift+J", "c");
    await expect(page.getByRole("textbox", { name: "Comment on lines 5–6" })).toBeFocused();
    await page.keyboard.type("Keep the old name");
    await expectAccessible(page);
    await press(page, "Control+Enter");
    await expect(changes(page).getByRole("article")).toContainText("Not sent");
  });

  await test.step("show more lines, then revert the other hunk and take that back", async () => {
    await press(page, "e");
    await expect(changes(page)).toContainText("line15 ");
    await press(page, "n", "Delete");
    await expect.poll(() => app.read(inCard("a.js"))).toBe(numbered(60).replace("line5 ", "fifth "));
    await expect(changes(page)).not.toContainText("fiftieth");
    await page.getByRole("button", { name: "Undo", exact: true }).press("Enter");
    await expect(changes(page)).toContainText("fiftieth");
  });

  await test.step("mark a file as viewed, and revert the next", async () => {
    await press(page, "v");
    await expect(page.getByText("1 of 2 viewed")).toBeVisible();
    await expect(changes(page)).toContainText("<img src=x onerror=alert(1)>");
    await press(page, "Shift+Delete");
    await expect.poll(() => existsSync(inCard("b.js"))).toBe(false);
    await expect(header(page, "b.js")).toHaveCount(0);
  });

  await test.step("commit", async () => {
    await press(page, "m");
    await expect(page.getByRole("dialog", { name: "Commit 1 file" })).toBeVisible();
    await press(page, "Control+Enter");
    await expect(page.getByText(/^Committed as/)).toBeVisible();
    expect(app.git("-C", inCard(), "show", "--name-only", "--format=%s")).toBe("Tidy\n\na.js\n");
  });

  await test.step("after a restart the comment is there, and goes to the card", async () => {
    await app.restart();
    await page.reload();
    await expect(page.getByRole("button", { name: "Request changes · 1" })).toBeVisible();
    await press(page, "Shift+C");
    await expect(page.getByRole("list", { name: "Comments to send" })).toContainText("Keep the old name");
    await expectAccessible(page);
    await press(page, "Control+Enter");
    await expect(page.getByText("Nothing new")).toBeVisible();
    const { comments } = await (await app.agent()).tool("get_card", { id: "Tidy" });
    expect(comments).toMatchObject([{ path: "a.js", line: 5, end_line: 6, text: "Keep the old name" }]);
  });
});

test("renames, images and generated files, in a tree and side by side", async ({ app, page, open }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  const inCard = await startCard(app, { "src/old.js": numbered(30), "package-lock.json": { version: 1 } });
  app.git("-C", inCard(), "mv", "src/old.js", "src/new.js");
  app.write(inCard("src/new.js"), numbered(30).replace("line2 ", "second "));
  app.write(inCard("package-lock.json"), { version: "locked anew" });
  await page.screenshot({ path: inCard("logo.png"), clip: { x: 0, y: 0, width: 40, height: 30 } });
  await openPage(page, open);

  await expect(header(page, "src/new.js")).toContainText("src/old.js → src/new.js");
  await expect(changes(page).getByText(/^New · 40 × 30/)).toBeVisible();
  await expect(header(page, "package-lock.json")).toContainText("Generated");
  await expect(changes(page)).not.toContainText("locked anew");
  await press(page, "/");
  await page.keyboard.type("lock");
  await expect(page.getByRole("treeitem")).toHaveText(["package-lock.json"]);
  await press(page, "Enter");
  await expect(changes(page)).toContainText("locked anew");

  await press(page, "d");
  const top = async (text) => (await changes(page).locator("[data-line]", { hasText: text }).boundingBox())?.y;
  await expect.poll(async () => (await top("const line2 =")) - (await top("const second ="))).toBe(0);
  await expectAccessible(page);
});

test("an edit above the reader shows without moving their place", async ({ app, page, open }) => {
  const inCard = await startCard(app, { "a.js": "" });
  app.write(inCard("a.js"), numbered(100, "early"));
  app.write(inCard("b.js"), numbered(100, "late"));
  await openPage(page, open);
  await press(page, "]");
  const line = changes(page).locator("[data-line]", { hasText: "const late3 =" });
  await expect(line).toBeInViewport();
  const before = await line.boundingBox();

  app.write(inCard("a.js"), numbered(300, "early"));
  await expect(page.getByText("+400")).toBeVisible();
  await expect.poll(() => line.boundingBox()).toEqual(before);
});

/** Scrolls the changes, and gives what each of the next frames shows at the top and at the foot. */
async function framesAfter(scroller: HTMLElement, distance: number) {
  const { x, top, bottom } = scroller.getBoundingClientRect();
  const elementAt = (y) => document.elementFromPoint(x + 200, y);
  const lineAt = (y) =>
    elementAt(y)
      .shadowRoot?.elementFromPoint(x + 200, y)
      ?.closest("[data-line]")?.dataset.line;
  const shown = [];
  scroller.scrollTop += distance;
  for (let frame = 0; frame < 12; frame++) {
    await new Promise(requestAnimationFrame);
    // Sizes are reported after all of a frame's callbacks, and before it is painted.
    await new Promise((done) => {
      const observer = new ResizeObserver(() => done(observer.disconnect()));
      observer.observe(scroller);
    });
    const hasHeader = !!elementAt(top + 18).closest("[data-file-header]");
    shown.push({ hasHeader, first: Number(lineAt(top + 46)), reachesFoot: !!lineAt(bottom - 5) });
  }
  return shown;
}

test("a fast scroll is drawn over several frames, and ends where it was sent", async ({ app, page, open }) => {
  const inCard = await startCard(app, { "a.js": "" });
  app.write(inCard("a.js"), numbered(2000));
  await page.setViewportSize({ width: 1200, height: 1400 });
  await openPage(page, open);
  await expect(changes(page)).toContainText("const line1 = 1;");

  const glide = await changes(page).evaluate(framesAfter, 1000);
  expect(glide[0].first).toBe(13);
  expect(glide.filter(({ hasHeader, reachesFoot }) => !hasHeader || !reachesFoot)).toEqual([]);
  expect(glide.at(-1).first).toBe(51);

  const leap = await changes(page).evaluate(framesAfter, 20_000);
  expect(leap[0].reachesFoot).toBe(false);
  expect(leap.filter(({ hasHeader, first }) => !hasHeader || first !== 1051)).toEqual([]);
  expect(leap.at(-1).reachesFoot).toBe(true);
});

test("the tree follows the reader to a file far down", async ({ app, page, open }) => {
  const inCard = await startCard(app, { "a.js": "" });
  for (let file = 100; file < 180; file++) app.write(inCard(`${file}.js`), numbered(40));
  await page.setViewportSize({ width: 1440, height: 900 });
  await openPage(page, open);
  await expect(header(page, "100.js")).toBeVisible();
  await press(page, "End");
  await expect(page.getByRole("treeitem", { name: "179.js", selected: true })).toBeInViewport();
});

test("the page opens on an edit that the side panel had not yet noticed", async ({ app, page, open }) => {
  const inCard = await startCard(app, { "a.js": "" });
  app.write(inCard("a.js"), numbered(3, "early"));
  const subject = { project: app.project, card: "Tidy" };
  const { from, to } = await app.call("work.get", subject);
  await app.call("work.markSeen", { ...subject, from, to });
  await open("board");
  await handle(page, "Tidy").click();
  const review = page.getByRole("button", { name: /^Review \d+ files?$/ });
  await review.focus();

  app.write(inCard("b.js"), numbered(3, "late"));
  await press(page, "Enter");
  await expect(changes(page)).toContainText("const late1 = 1;");
  await expect(header(page, "a.js")).toBeHidden();
});

test("a deleted test is pointed out, and a new one is tried on the base", async ({ app, page, open }) => {
  const testOf = (name, body) => `const { test } = require("node:test");\ntest("${name}", () => {\n  ${body};\n});\n`;
  const inCard = await startCard(app, {
    ".agent/actions.json": [{ name: "test", command: "node --test" }],
    "answer.js": "module.exports = 41;\n",
    "old.test.js": testOf("loads", 'require("./answer.js")'),
  });
  rmSync(inCard("old.test.js"));
  app.write(inCard("answer.js"), "module.exports = 42;\n");
  app.write(inCard("new.test.js"), testOf("is right", 'if (require("./answer") !== 42) throw new Error("wrong")'));
  await openPage(page, open);

  const findings = page.getByRole("region", { name: "Tests and checks" });
  await expect(findings).toContainText("Deletes 1 test");
  await findings.getByRole("button", { name: "Run tests on the base" }).press("Enter");
  await expect(findings.getByRole("button", { name: "Fails on the base" })).toBeVisible({ timeout: 30_000 });
  await findings.getByRole("button", { name: /Deleted.*loads/ }).press("Enter");
  await expect(changes(page).locator("[data-line]", { hasText: '"loads"' })).toBeInViewport();
  await expectAccessible(page);

  await press(page, "g", "l");
  await expect(page.getByRole("dialog")).toContainText("Deletes 1 test");
});
