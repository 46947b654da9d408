import { join } from "node:path";
import { expect, expectAccessible, test } from "./support";

test("a push asks to leave the sandbox, and its rule and its log say that it did", async ({ app, page, open }) => {
  const remote = join(app.home, "remote.git");
  app.git("init", "-q", "-b", "main", "--bare", remote);
  app.git("config", "user.name", "Test");
  app.git("config", "user.email", "test@example.com");
  app.git("remote", "add", "origin", remote);
  await app.start();
  const { available, reason } = await app.call("sandbox.status", { project: app.project });
  test.skip(!available, reason);
  await app.call("sandbox.set", { project: app.project, enabled: true });
  await open("rules");

  const agent = await app.agent("claude");
  const answer = agent.tool("run_command", {
    command: "git commit --allow-empty -m x && git push origin HEAD | tail -3",
  });
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("Rule", { exact: true })).toHaveValue("git push");
  await dialog.getByRole("radio", { name: "All projects" }).click();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Always" }).click();
  const { run_id, exit_code } = await answer;
  expect(exit_code).toBe(0);
  await expect(page.getByRole("row", { name: /git push/ })).toContainText("Outside");

  await open(`runs?run=${run_id}`);
  await expect(page.getByRole("list", { name: "Ran outside the sandbox" })).toContainText("git push origin HEAD");
});
