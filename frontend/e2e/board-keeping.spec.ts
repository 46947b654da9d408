import { cardPath, column, drag, expectTitles, handle, panel, startGated, tile, writeCards } from "./board-support";
import { expect, expectAccessible, test } from "./support";

test("Delete on a control spares the card, and deleted cards come back after a reload", async ({ page, app, open }) => {
  writeCards(app, { id: "one", labels: "ui" }, "two");
  await open("board");
  await handle(page, "one").click();
  await panel(page).getByRole("button", { name: "Remove label ui" }).press("Delete");
  // Changes reach the backend in order, so once this one shows, the key before it has had its effect.
  await handle(page, "two").press("Delete");
  await expectTitles(page, "Backlog", ["one"]);
  await handle(page, "one").press("Delete");
  await expectTitles(page, "Backlog", []);

  await page.reload();
  await page.getByRole("button", { name: "Show deleted cards" }).click();
  const deleted = page.getByRole("dialog", { name: "Deleted cards" });
  await expect(deleted.getByRole("listitem")).toHaveText([/^one.*Backlog/, /^two.*Backlog/]);
  await expectAccessible(page);
  await deleted.getByRole("button", { name: "Restore two" }).click();
  await expect(deleted.getByRole("listitem")).toHaveText([/^one/]);
  await page.keyboard.press("Escape");
  await expectTitles(page, "Backlog", ["two"]);
});

test("the editor holds the description without the answers", async ({ page, app, open }) => {
  const discussion = "## Questions\n\n### Q1 · open\n\nDrop it?\n\n### A1 · bo\n\nNo.\n";
  writeCards(app, { id: "one", body: `Plan\n\n${discussion}` });
  await open("board");
  await handle(page, "one").click();
  await panel(page).getByRole("button", { name: "Edit description" }).click();
  const editor = panel(page).getByRole("textbox", { name: "Description text" });
  await expect(editor).toHaveText("Plan");
  await editor.press("ControlOrMeta+End");
  await editor.pressSequentially("More");
  await panel(page).getByRole("button", { name: "Save" }).click();
  await expect(editor).toBeHidden();
  expect(app.read(cardPath("one"))).toContain(`---\nPlan\nMore\n\n${discussion}`);
});

test("a drop that would change many files asks first", async ({ page, app, open }) => {
  const path = (number) => `backlog/tasks/task-${number} - t${number}.md`;
  for (const number of [1, 2, 3, 4, 5, 6]) {
    app.write(
      path(number),
      `---\nid: TASK-${number}\ntitle: t${number}\nstatus: ${number < 3 ? "To Do" : "Done"}\n---\n`,
    );
  }
  await open("board");
  const question = page.getByRole("dialog", { name: /^Change \d files/ });
  await drag(page, "t1", column(page, "Done"), 0.9);
  await expect(question).toContainText("Change 5 files?");
  await expectAccessible(page);
  await question.getByRole("button", { name: "Move to any position" }).click();
  await expectTitles(page, "Done", ["t1", "t3", "t4", "t5", "t6"]);
  expect(app.read(path(3))).not.toContain("ordinal");

  await drag(page, "t2", column(page, "Done"), 0.9);
  await question.getByRole("button", { name: "Change 5 files" }).click();
  await expect.poll(() => app.read(path(2))).toContain("Done");
  await expectTitles(page, "Done", ["t1", "t3", "t4", "t5", "t6", "t2"]);
});

test("a move that waits for its checks outlasts a reload", async ({ page, app, open }) => {
  writeCards(app, "one");
  await startGated(app, { command: "until test -e .agent/go; do sleep 0.05; done" });
  await open("board");
  await drag(page, "one", column(page, "Done"));
  await page.getByRole("button", { name: "Run them and move" }).click();
  await expect(tile(page, "one")).toContainText("Moves to Done");
  await page.reload();
  await expect(tile(page, "one")).toContainText("Moves to Done");
  app.write(".agent/go", "");
  await expect(tile(column(page, "Done"), "one")).toContainText("Proven");
  await expect(page.getByText("Checks passed. Moved “one” to Done.")).toBeVisible();
});
