import { join } from "node:path";
import { expect, expectAccessible, test } from "./support";

const scripted = join(import.meta.dirname, "../../backend/agent/agenttest/scripted.mjs");

test("selected cards are queued, pause on a limit, and wait for review", async ({ app, page, open }) => {
  const titles = ["Add the greeting", "Translate the greeting", "Show the price", "Tidy the footer"];
  for (const [index, title] of titles.entries()) {
    const fields = `id: T-${index + 1}\ntitle: ${title}\nstation: Backlog\norder: ${index + 1}`;
    app.write(`.agent/board/T-${index + 1}.md`, `---\n${fields}\n${index === 1 ? "depends_on: T-1\n" : ""}---\n`);
  }
  app.write(".agent/board.json", { columns: ["Backlog", "Doing", "Review", "Done"] });
  app.write(".agent/actions.json", [{ name: "test", command: "grep -q hello greeting.txt" }]);
  app.write(join(app.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  app.git("add", "-A");
  app.git("commit", "-qm", "Start");
  const script = join(app.dir, "script.json");
  const limit = { fail: { code: 429, message: "Come back at five." } };
  app.write(script, { resumes: true, turns: [[limit], [{ write: ["greeting.txt", "hello\n"] }]] });
  await app.start();
  await app.trust();
  await open("board");

  const tile = (id: string) => page.locator(`[data-card="${id}"]`);
  const selection = page.getByRole("region", { name: "Selection" });
  await tile("T-1").hover();
  await page.getByLabel("Select T-1").check();
  await page.getByRole("button", { name: "Tidy the footer" }).click({ modifiers: ["Shift"] });
  await expect(selection).toContainText("4 selected");
  await page.keyboard.press("s");
  await expect(selection).toContainText("3 selected");
  await expectAccessible(page);
  await page.keyboard.press("q");
  await page.getByRole("radio", { name: "Another agent" }).check();
  await page.getByLabel("Command", { exact: true }).fill(`node "${scripted}" "${script}"`);
  await page.getByLabel("Cards worked on at once").selectOption("1");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Queue", exact: true }).click();

  await expect(selection).toBeHidden();
  await expect(page.getByText("The queue is paused.")).toContainText("Come back at five.");
  await expect(tile("T-1")).toContainText("Paused");
  await expect(tile("T-2")).toContainText("Queued, blocked");
  await expect(tile("T-3")).toContainText("Queued, next");
  await page.getByRole("button", { name: "Queue 3" }).click();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Resume", exact: true }).click();

  await expect(page.getByRole("region", { name: "Review", exact: true })).toContainText("In review");
  await expect(tile("T-3")).toContainText("Stuck", { timeout: 30_000 });
  await expect(page).toHaveTitle(/^\(2\)/);
  await page.getByRole("button", { name: "Show the price" }).click();
  await expect(page.getByRole("button", { name: "Try again" })).toBeVisible();
  await page.getByRole("button", { name: "Needs me" }).click();
  await expect(page.locator("[data-card]")).toHaveCount(2);

  await open("inbox");
  await expect(page.getByRole("link", { name: "Add the greeting" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Take out of the queue" }).click();
  await expect(page).toHaveTitle(/^\(1\)/);
});
