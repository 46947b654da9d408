import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible } from "./support";
import { button, everything, filesHolding, filesystem, inspect, inspector, serverRow, test } from "./support/servers";

async function save(page) {
  await button(page, "Review and save").click();
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByRole("region", { name: "Unsaved changes", includeHidden: true })).toHaveCount(0);
}

test("a pasted token ends in the keychain alone, and an agent calls a tool after approval", async ({
  page,
  app,
  open,
  keyring,
  connectAgent,
}) => {
  const token = "ghp_4kQ9zX2mB7vN1cL8pR5tY3wE6uI0oA9sD2fG";
  await open("servers");
  await button(page, "Paste a config").click();
  const dialog = page.getByRole("dialog");
  const editor = dialog.getByRole("textbox", { name: "Server configuration" });
  await editor.fill('{\n  "mcpServers": {\n    "demo" oops\n');
  await expect(dialog.getByRole("list", { name: "Faults in the text" })).toContainText("Line 3");
  await expect(dialog.locator(".cm-lintRange-error").first()).toContainText("demo");
  await expect(button(dialog, "Add")).toBeDisabled();

  const config = JSON.stringify({ mcpServers: { demo: { ...everything, env: { API_TOKEN: token } } } }, null, 2);
  await editor.fill(`// From the README\n${config}`);
  const destination = dialog.getByLabel("Save demo to");
  await expect(destination).toHaveValue("private");
  await destination.selectOption("project");
  await expect(dialog).toContainText("they need DEMO_API_TOKEN exported");
  await expectAccessible(page);
  await destination.selectOption("private");
  await button(dialog, "Add 1 server").click();

  await expect(serverRow(page, "demo")).toContainText("Not saved");
  await button(page, "Review and save").click();
  await expect(dialog.getByRole("region", { name: "Private to this project" })).toContainText(
    `"API_TOKEN": "\${DEMO_API_TOKEN}"`,
  );
  await expect(page.locator("body")).not.toContainText(token);
  expect(await keyring.contents()).not.toContain(token);
  await button(dialog, "Save").click();
  await expect(serverRow(page, "demo")).toContainText("Connected");

  await inspector(page).getByRole("switch", { name: "Share with agents" }).click();
  await expect(serverRow(page, "demo").getByRole("img", { name: "Shared with agents" })).toBeVisible();
  await expectAccessible(page);
  const client = await connectAgent();
  const answer = client.callTool({ name: "demo__get-env", arguments: {} });
  await expect(dialog).toContainText("demo__get-env");
  await button(dialog, "Allow once").click();
  expect(JSON.parse((await answer).content[0].text).API_TOKEN).toBe("[secret]");

  expect(await keyring.contents()).toContain(token);
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(token);
  // The scratch folder holds the project, HOME and the data directory.
  expect(filesHolding(app.dir, token)).toEqual([]);
  await app.stop();
  expect(filesHolding(app.dir, token)).toEqual([]);
  expect(filesHolding(app.dir, `\${DEMO_API_TOKEN}`)).not.toEqual([]);
});

test("changes wait across screens, and are saved together after a diff", async ({ page, app, open }) => {
  app.write(".mcp.json", { mcpServers: { old: { command: "old-server" } } });
  app.write(".cursor/mcp.json", { mcpServers: { old: { command: "older" }, "<i>theirs</i>": { command: "theirs" } } });
  const [before, cursor] = [app.read(".mcp.json"), app.read(".cursor/mcp.json")];
  await open("servers");
  await expect(serverRow(page, "old").getByTitle("Shadows Cursor (project)")).toBeVisible();

  await button(page, "Add server").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name", { exact: true }).fill("old");
  await button(dialog, "Add").click();
  await expect(dialog).toContainText("Another server has this name.");
  await dialog.getByLabel("Name", { exact: true }).fill("files");
  await dialog.getByLabel("Command", { exact: true }).fill("node");
  for (const arg of filesystem(app.project).args) {
    await button(dialog, "Add argument").click();
    await page.keyboard.insertText(arg);
  }
  await button(dialog, "More options").click();
  await dialog.getByLabel("Tools to hide").fill("write_file");
  await expect(dialog.getByRole("radio", { name: /^\.mcp\.json/ })).toBeChecked();
  await expectAccessible(page);
  await button(dialog, "Add").click();

  await page.getByRole("switch", { name: "Use <i>theirs</i>" }).click();
  await button(await inspect(page, "old"), "More").click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await page.getByRole("link", { name: "Guards" }).click();
  await page.getByRole("link", { name: "3 unsaved server changes" }).click();
  await button(page, "Discard").click();
  await button(page, "Undo").click();
  expect(app.read(".mcp.json")).toBe(before);

  await page.keyboard.press("ControlOrMeta+s");
  const diff = dialog.getByRole("region", { name: ".mcp.json" });
  await expect(diff).toContainText('"write_file"');
  await expect(dialog).toContainText("that entry takes over");
  app.write(".mcp.json", `// Edited meanwhile\n${before}`);
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("changed");
  await expect(diff).toContainText("Edited meanwhile");
  await button(dialog, "Save").click();

  await expect(serverRow(page, "files")).toContainText("Connected");
  await expect(serverRow(page, "<i>theirs</i>")).toContainText("Off");
  await expect(serverRow(page, "old")).toContainText("Not accepted");
  expect(app.read(".mcp.json")).toContain("Edited meanwhile");
  expect(app.read(".mcp.json")).not.toContain("old-server");
  expect(app.read(".cursor/mcp.json")).toBe(cursor);

  const panel = await inspect(page, "files");
  await expect(panel.getByRole("listitem", { name: "write_file" })).toContainText("Hidden by its entry");
  app.write("notes.txt", "one two");
  await button(panel, "Try edit_file").click();
  await dialog.getByLabel("path").fill(join(app.project, "notes.txt"));
  await button(dialog, "Add an item").click();
  await dialog.getByLabel("oldText").fill("two");
  await dialog.getByLabel("newText").fill("2\n3");
  await button(dialog, "Call tool").click();
  await expect.poll(() => app.read("notes.txt")).toBe("one 2\n3");
  await page.keyboard.press("Escape");

  await button(panel, "Edit").click();
  await dialog.getByLabel("Name", { exact: true }).fill("disk");
  await dialog.getByRole("radio", { name: "All my projects" }).check();
  await button(dialog, "Apply").click();
  await save(page);
  await expect(panel.getByRole("heading", { name: "disk" })).toBeVisible();
  await expect(serverRow(page, "disk")).toContainText("Connected");
  expect(app.read(".mcp.json")).not.toContain("files");
});

test("a server from a file starts only once accepted, and asks for its secret", async ({
  page,
  app,
  open,
  keyring,
}) => {
  const script = 'touch started; echo "<b>no licence</b> for $KEY" >&2; exit 3';
  const entry = { command: "sh", args: ["-c", script], env: { KEY: `\${input:licence}` } };
  const inputs = [{ id: "licence", type: "promptString", description: "Your licence key", password: true }];
  app.write(".vscode/mcp.json", { inputs, servers: { tool: entry } });
  app.write(".cursor/mcp.json", '{\n  "mcpServers": oops\n}');
  await open("servers");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText(".cursor/mcp.json:2");
  const panel = await inspect(page, "tool");
  await expect(panel.getByRole("region", { name: "Command" })).toContainText(script);
  await expect(panel.getByRole("region", { name: "Secrets it would receive" })).toContainText(/licence\s*Not set/);
  await expect(button(panel, "Accept and start")).toBeEnabled();
  await expectAccessible(page);
  await button(panel, "Accept and start").click();

  await button(panel, "Set licence").click();
  expect(existsSync(join(app.project, "started"))).toBe(false);
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Your licence key");
  await dialog.getByLabel("Value").fill("lic-93Kd0sPq72");
  await page.keyboard.press("Enter");
  await expect(panel.getByRole("log", { name: "Stderr" })).toContainText("<b>no licence</b> for [secret]");
  await expect(panel.getByRole("region", { name: "Problem" })).toContainText("3");
  await expect(panel.getByRole("region", { name: "Problem" }).getByRole("button")).toHaveCount(1);
  expect(await keyring.contents()).toContain("lic-93Kd0sPq72");

  app.write(".vscode/mcp.json", { inputs, servers: { tool: { ...entry, args: ["-c", "touch again"] } } });
  await expect(panel.getByRole("region", { name: "Secrets it would receive" })).toContainText("Keychain, this project");
  expect(existsSync(join(app.project, "again"))).toBe(false);
});

test("another tool's servers are previewed, then inherited, and still wait", async ({ page, app, open, remote }) => {
  const file = join(app.home, ".claude.json");
  app.write(file, { mcpServers: { notes: { command: "notes-mcp", args: ["--token", "t0k3n-Zq81LmXw55"] } } });
  await open("servers");
  await button(page, "Preview 1 server").click();
  const source = page.getByRole("region", { name: "Claude Code" });
  await expect(source).toContainText("notes-mcp --token [secret]");
  app.write(file, { mcpServers: { wiki: { type: "http", url: remote.url } } });
  await button(page, "Refresh preview").click();
  await expect(source.getByRole("listitem")).toHaveText([/^wiki/]);
  await expectAccessible(page);
  await source.getByRole("switch", { name: "Inherit Claude Code MCP servers" }).click();
  await expect(source.getByRole("switch")).toBeChecked();
  await button(page, "Done").click();

  const accept = button(await inspect(page, "wiki"), "Accept and connect");
  await expect(accept).toBeEnabled();
  expect(remote.requests).toBe(0);
  await accept.click();
  await expect(serverRow(page, "wiki")).toContainText("Connected");
});
