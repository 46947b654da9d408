import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./support";

test("connects an agent after a diff, and takes it back", async ({ app, open, page }) => {
  const original =
    '{\n  "mcpServers": {\n    "wiki": { "url": "http://127.0.0.1:1/", "headers": { "X-Key": "hush" } }\n  }\n}\n';
  app.write(".mcp.json", original);
  app.write(".codex/config.toml", "[broken\n");
  app.write(join(app.home, "bin/claude"), "#!/bin/sh\n");
  chmodSync(join(app.home, "bin/claude"), 0o755);
  app.write(join(app.home, ".profile"), 'export PATH="$HOME/bin:$PATH"\n');
  await open("connect");
  const claude = page.getByRole("listitem", { name: "Claude Code" });
  await expect(claude).toContainText("can go round the gate");
  await expect(page.getByRole("listitem", { name: "Codex" })).toContainText(".codex/config.toml:1");

  await claude.getByRole("button", { name: "Connect…" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("Send its own shell through the gate")).toBeChecked();
  await dialog.getByLabel("Turn its own shell off").check();
  await expect(dialog.getByRole("region", { name: ".claude/settings.local.json" })).toContainText('"Bash"');
  await expect(dialog.getByRole("region", { name: ".mcp.json" })).toContainText(app.execURL);
  await expect(dialog).not.toContainText("hush");
  await expectAccessible(page);

  app.write(".mcp.json", `// meanwhile\n${original}`);
  await dialog.getByRole("button", { name: "Connect" }).click();
  await expect(dialog.getByRole("alert")).toContainText("nothing was written");
  await expect(dialog).toContainText("meanwhile");
  await dialog.getByRole("button", { name: "Connect" }).click();
  await expect(claude).toContainText("Connected over HTTP");
  await expect(claude).toContainText("Its own shell is off");

  await page.getByRole("switch", { name: "Start at login" }).click();
  await expect.poll(async () => (await app.call("app.settings")).start_at_login).toBe(true);
  await page.getByRole("button", { name: "Run the checks" }).click();
  await expect(page.getByRole("region", { name: "Check-up" })).toContainText(`Agents reach it at ${app.execURL}`);
  await expectAccessible(page);

  await claude.getByRole("button", { name: "Disconnect…" }).click();
  await dialog.getByRole("button", { name: "Disconnect" }).click();
  await expect(claude).toContainText("Not connected");
  expect(app.read(".mcp.json")).toBe(`// meanwhile\n${original}`);
  expect(existsSync(join(app.project, ".claude"))).toBe(false);
});
