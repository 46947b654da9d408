import { execFile } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, expectAccessible, test } from "./support";
import type { App } from "./support/app";

function install(app: App, ...programs: string[]) {
  for (const program of programs) {
    app.write(join(app.home, "bin", program), "#!/bin/sh\n");
    chmodSync(join(app.home, "bin", program), 0o755);
  }
  // No agent of this machine's own is to be found.
  app.write(join(app.home, ".profile"), 'export PATH="$HOME/bin:/usr/bin:/bin"\n');
}

/** Does with a line what Claude Code does: gives it to the hook in its settings, and runs what comes back. */
async function runAsClaude(app: App, command: string) {
  const shell = (line: string) => promisify(execFile)("bash", ["-c", line], { cwd: app.project, env: app.env });
  const hook = shell(JSON.parse(app.read(".claude/settings.local.json")).hooks.PreToolUse[0].hooks[0].command);
  const event = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
  hook.child.stdin.end(JSON.stringify({ ...event, session_id: "one", cwd: app.project }));
  return (await shell(JSON.parse((await hook).stdout).hookSpecificOutput.updatedInput.command)).stdout;
}

test("two clicks lead from an opened repository to an agent's first gated command", async ({ page, app }) => {
  app.write("package.json", { scripts: { test: "echo tested", deploy: "echo deployed" } });
  install(app, "claude", "gemini", "code");
  await app.start({ project: "" });
  await page.goto(app.browserURL);
  await page.getByRole("button", { name: "Open a repository" }).click();
  await page.getByRole("combobox", { name: "Path" }).fill(app.project);
  await page.keyboard.press("Enter");
  const setup = page.getByRole("dialog", { name: "Set up shop" });
  await expect(setup.getByRole("heading", { level: 3 })).toHaveText(["Sandbox", "Checks", "Agents", "Rules"]);
  let clicks = 0;
  await page.exposeFunction("countClick", () => clicks++);
  await page.evaluate("addEventListener('pointerdown', () => countClick(), true)");

  await expect(setup.getByLabel("Claude Code")).toBeChecked();
  await expect(setup.getByLabel("VS Code")).not.toBeChecked();
  await expect(setup.getByRole("region", { name: "Rules" }).getByRole("checkbox")).toHaveCount(1);
  await expectAccessible(page);
  await setup.getByRole("button", { name: "Set up" }).click();

  const connect = page.getByRole("dialog", { name: "Connect Claude Code and Gemini CLI" });
  await expect(connect.getByRole("region", { name: ".mcp.json" })).toContainText(app.execURL);
  await expect(connect.getByRole("region", { name: "~/.gemini/settings.json" })).toContainText("BeforeTool");
  expect([app.project, app.home].filter((dir) => existsSync(join(dir, ".gemini")))).toEqual([]);
  await expectAccessible(page);
  await connect.getByRole("button", { name: "Connect" }).click();

  const next = page.getByRole("status").filter({ hasText: "Waiting for its first command" });
  await expect(next).toContainText("start claude or gemini in shop");
  await expect(page.getByRole("list", { name: "First steps" })).toContainText(
    "Claude Code and Gemini CLI are connected",
  );
  await expectAccessible(page);

  // Neither another agent's command nor the check-up's test line proves anything about these two.
  await (await app.agent("codex")).tool("run_command", { command: "pwd" });
  await app.call("connect.doctor", { project: app.project });
  expect(await app.call("connect.firstCommands", { project: app.project })).toEqual([]);

  expect(await runAsClaude(app, "git status --short package.json")).toBe("?? package.json\n");
  const arrived = page.getByRole("status").filter({ hasText: "Its first command came through the gate" });
  await expect(arrived).toContainText(/Claude Code.*git status --short package.json/);
  expect(clicks).toBe(2);
  await arrived.getByRole("button", { name: "Dismiss" }).click();
  await expect(arrived).toBeHidden();
  expect(await app.call("connect.awaited", { project: app.project })).toEqual([]);
});

test("runboard open offers the set-up, and a file that changes after its diff is shown again", async ({
  page,
  app,
  open,
}) => {
  install(app, "claude", "gemini");
  await open();
  await app.call("app.show", { project: app.project });
  await page.getByRole("dialog").getByRole("button", { name: "Set up" }).click();
  const connect = page.getByRole("dialog", { name: /^Connect / });
  await expect(connect.getByRole("region", { name: "Gemini CLI" })).toBeVisible();
  const notices = await page.locator("[aria-label=Notifications]").boundingBox();
  const button = await connect.getByRole("button", { name: "Not now" }).boundingBox();
  expect(notices.y, "notices keep clear of a dialog's buttons").toBeLessThan(button.y / 2);
  app.write(join(app.home, ".gemini/settings.json"), { theme: "meanwhile" });
  await connect.getByRole("button", { name: "Connect" }).click();
  await expect(connect.getByRole("alert")).toContainText("nothing was written");
  await expect(connect).toHaveAccessibleName("Connect Gemini CLI");
  await expect(connect).toContainText("meanwhile");
  await connect.getByRole("button", { name: "Connect" }).click();
  await expect(connect).toBeHidden();
  await expect(page.getByText("Waiting for its first command")).toBeVisible();
  expect(app.read(join(app.home, ".gemini/settings.json"))).toMatch(/meanwhile[\s\S]*BeforeTool/);
});
