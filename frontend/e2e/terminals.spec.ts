import { expect, expectAccessible, test } from "./support";

test("shows what the agents in terminals are doing", async ({ app, open, page }) => {
  app.write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Add the greeting\nassignee: codex\n---\n");
  await open("board");
  await expect(page.getByText("Add the greeting")).toBeVisible();
  const report = (session: string, activity: "turn_began" | "asking" | "closed", asks?: string) =>
    app.call("terminals.report", { project: app.project, dir: app.project, agent: "codex", session, activity, asks });
  await report("one", "turn_began");
  await report("two", "turn_began");
  await expect(page.getByText("Codex · Working")).toBeVisible();

  await report("one", "asking", "apply_patch");
  await expect(page.getByText("Codex · Waiting")).toBeVisible();
  await page.getByRole("button", { name: "Agents: 1 waiting · 1 working" }).click();
  await expect(page.getByRole("list", { name: "Agents in terminals" })).toContainText("Codex 2");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Needs you · 1" }).click();
  await expect(page.getByText("Codex waits in its terminal")).toBeVisible();
  await report("one", "closed");
  await expect(page.getByText("Nothing needs you")).toBeVisible();
});

test("gates a new connection's shell, and shows the rules that it carries over", async ({ app, open, page }) => {
  app.write(".claude/settings.json", '{"permissions": {"deny": ["Bash(rm:*)", "Read(./.env)"]}}');
  await open("connect");
  const claude = page.getByRole("listitem", { name: "Claude Code" });
  await claude.getByRole("button", { name: "Connect…" }).click();
  const rules = page.getByRole("region", { name: "Its own rules" }).getByRole("listitem");
  await expect(rules).toHaveText([/Bash\(rm:\*\).*Carried over/, /Read\(\.\/\.env\).*Not carried over/]);
  await page.getByRole("dialog").getByRole("button", { name: "Connect" }).click();
  await expect(claude).toContainText("Its own shell goes through the gate");
});
