import { join } from "node:path";
import { expect, expectAccessible, test } from "./support";

const scripted = join(import.meta.dirname, "../../backend/agent/agenttest/scripted.mjs");

test("a card is handed to an agent, followed, and landed", async ({ app, page, open }) => {
  app.write(
    ".agent/board/T-1.md",
    "---\nid: T-1\ntitle: Add the greeting\nstation: Doing\n---\nIt should say hello.\n",
  );
  app.write(".agent/board.json", { columns: [{ name: "Doing" }, { name: "Done", requires: ["test"] }] });
  app.write(".agent/actions.json", [{ name: "test", command: "grep -q hello greeting.txt" }]);
  app.write("greeting.txt", "nothing\n");
  app.write(".gitignore", "*.log\n");
  app.write(join(app.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  app.git("add", "-A");
  app.git("commit", "-qm", "Start");
  const script = join(app.dir, "script.json");
  const firstTurn = [
    { plan: [["in_progress", "Write the greeting"]] },
    { say: ["I will **edit** ", "it. <img src=x>"] },
    { write: ["greeting.txt", "hello\n"] },
    { terminal: { command: "touch", args: ["build.log"] } },
    { hang: true },
  ];
  app.write(script, { resumes: true, turns: [firstTurn, [{ say: "Stopping here." }]] });
  await app.start();
  await app.trust();
  await open("board");

  await page.getByRole("button", { name: "Add the greeting" }).click();
  await page.getByRole("button", { name: "Start agent" }).click();
  await page.getByRole("radio", { name: "Another agent" }).check();
  await page.getByLabel("Command", { exact: true }).fill(`node "${scripted}" "${script}"`);
  await page.getByLabel("Give the card its own worktree").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Start", exact: true }).click();

  const agent = page.getByRole("region", { name: "Agent", exact: true });
  await expect(agent.getByRole("log")).toContainText("I will edit it. <img src=x>");
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect(agent.getByRole("status")).toHaveText("Working");
  await expect(agent).toContainText("Write the greeting");
  await agent.getByRole("textbox").fill("That is enough.");
  await page.keyboard.press("Enter");
  await expect(agent).toContainText("Waits for its next turn");
  await agent.getByRole("button", { name: "Take back" }).click();
  await expect(agent).not.toContainText("Waits for its next turn");
  await expect(agent.getByRole("textbox")).toHaveValue("That is enough.");
  await agent.getByRole("textbox").press("Enter");
  await expect(agent).toContainText("Waits for its next turn");
  await agent.getByRole("button", { name: "Interrupt" }).click();
  await expect(agent.getByRole("log")).toContainText("Stopping here.");
  await expect(page.getByText("In review", { exact: true })).toBeVisible();

  const changes = page.getByRole("region", { name: "Changes" });
  await expectAccessible(page);
  await changes.getByRole("button", { name: "greeting.txt" }).click();
  await expect(page.getByRole("region", { name: "Changed lines" })).toContainText("hello");
  await page.getByRole("button", { name: "Back to the board" }).click();
  await changes.getByRole("button", { name: "Land…" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Land" }).click();
  await changes.getByRole("button", { name: "Clean up" }).click();
  expect(app.read("greeting.txt")).toBe("hello\n");
  await expect(page.getByRole("dialog")).toContainText("build.log");
  await page.getByRole("button", { name: "Delete them" }).click();
  await expect(changes).toBeHidden();
});
