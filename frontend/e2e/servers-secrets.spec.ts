import { expect, expectAccessible } from "./support";
import { button, filesHolding, inspector, serverRow, test } from "./support/servers";

test("a missing secret is stored, replaced and deleted", async ({ page, app, open, keyring }) => {
  app.write(".mcp.json", { mcpServers: { tracker: { command: "tracker", env: { KEY: "{{TRACKER_KEY}}" } } } });
  await open("secrets");
  await expect(page.getByText("Keychain available")).toBeVisible();
  await button(page.getByRole("region", { name: "Missing" }), "Give TRACKER_KEY a value").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Value").fill(" first-8Gh2kLq0 ");
  await dialog.getByRole("radio", { name: "All projects" }).click();
  await button(dialog, "Store").click();
  await expect(page.getByRole("region", { name: "All projects" })).toContainText(/TRACKER_KEY\s*Used by tracker/);
  expect(await keyring.contents()).toContain("secret = first-8Gh2kLq0\n");
  await expectAccessible(page);

  await button(page, "Replace TRACKER_KEY").click();
  await dialog.getByLabel("Value").fill("second-3Zx9Vb71");
  await button(dialog, "Replace").click();
  await expect.poll(() => keyring.contents()).toContain("second-3Zx9Vb71");
  await button(page, "Delete TRACKER_KEY").click();
  await button(dialog, "Delete").click();
  await expect(page.getByRole("region", { name: "Missing" })).toContainText("TRACKER_KEY");
  expect(await keyring.contents()).not.toMatch(/first-|second-/);
});

test("a token in .mcp.json is never shown, and saving the entry moves it", async ({
  page,
  app,
  open,
  keyring,
  remote,
}) => {
  remote.needsSignIn = true;
  app.write(".mcp.json", {
    mcpServers: { wiki: { url: remote.url, headers: { Authorization: `Bearer ${remote.accessToken}` } } },
  });
  await open("servers?item=wiki");
  await expect(inspector(page)).toContainText(".mcp.json holds a token in plain text");
  await button(page, "Edit").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("Value of header 1")).toHaveValue("Bearer [secret]");
  await button(dialog, "Apply").click();
  await button(page, "Review and save").click();
  await expect(dialog.getByRole("region", { name: ".mcp.json" })).toContainText("WIKI_TOKEN");
  await expect(page.locator("body")).not.toContainText(remote.accessToken);
  await button(dialog, "Save").click();
  await expect(serverRow(page, "wiki")).toContainText("Connected");
  expect(await keyring.contents()).toContain(remote.accessToken);
  expect(filesHolding(app.dir, remote.accessToken)).toEqual([]);
});

test("without a keychain, a token is refused and the draft is kept", async ({ page, app, open }) => {
  test.skip(process.platform !== "linux", "Only on Linux can a test hide the keychain.");
  const token = "sk-9Xq2Lm7Vb4Nc1Zt8Rp5Yw3";
  await open("secrets");
  await expect(page.getByRole("alert")).toContainText("never falls back to plain text");
  await page.getByRole("link", { name: "MCP servers" }).click();
  await button(page, "Fill in a form").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name", { exact: true }).fill("search");
  await dialog.getByLabel("Command", { exact: true }).fill(`search-mcp --api-key ${token}`);
  await expect(dialog.getByRole("radio", { name: "Private to this project" })).toBeChecked();
  await button(dialog, "Add").click();
  await button(page, "Review and save").click();
  await expect(dialog.getByRole("alert")).toHaveCount(1);
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toHaveText([/keychain/i, /keychain/i]);
  await button(dialog, "Back").click();
  await expect(page.getByRole("region", { name: "Unsaved changes" })).toContainText("search");
  expect(filesHolding(app.dir, token)).toEqual([]);
});

test("the example guard is tried, saved, and refuses an agent's command", async ({ page, app, open }) => {
  app.write(".agent/exec-allowlist.json", [{ pattern: "echo" }]);
  await open("guards");
  await app.trust();
  await expect(page.getByText("No guards yet")).toBeVisible();
  app.write("scripts/guard.sh", await page.getByRole("figure").locator("pre").textContent());
  await button(page, "Add guard").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("no-production");
  await dialog.getByLabel("Command", { exact: true }).fill("sh scripts/guard.sh");
  await button(dialog, "Try").click();
  await expect(dialog).toContainText("Refused: Production is off limits.");
  await dialog.getByLabel("Try it on a command").fill("npm test");
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("Passed.");
  await button(dialog, "Save").click();
  await expect(page.getByRole("listitem", { name: "no-production" })).toContainText("Active");

  const agent = await app.agent();
  const deploy = () => agent.tool("run_command", { command: "echo db.prod.internal" });
  expect((await deploy()).error).toContain("Production is off limits");
  const guards = JSON.parse(app.read(".agent/guards.json"));
  app.write(".agent/guards.json", { "tool.before": [...guards["tool.before"], { name: "pulled", command: "false" }] });
  await expect(page.getByRole("listitem", { name: "pulled" })).toContainText("Not accepted");
  await expectAccessible(page);

  await button(page, "Delete no-production").click();
  await button(dialog, "Delete").click();
  await expect(page.getByRole("listitem", { name: "no-production" })).toBeHidden();
  expect(await deploy()).toMatchObject({ exit_code: 0 });
});

test("a value is marked as secret in the review, and leaves the keychain with its server", async ({
  page,
  app,
  open,
  keyring,
}) => {
  const code = "door-4711-0815";
  app.write(".mcp.json", {
    mcpServers: { db: { command: "db-mcp", args: ["--pin=90210"], env: { DOOR: code, PGPASSWORD: "postgres" } } },
  });
  await open("servers?item=db");
  await button(page, "Edit").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "Apply").click();
  await button(page, "Review and save").click();
  await expect(dialog).toContainText("DB_PGPASSWORD is short or a plain word");
  await dialog.getByRole("checkbox", { name: "db, env DOOR" }).check();
  await expect(dialog.getByRole("region", { name: ".mcp.json" })).toContainText("DB_DOOR");
  await expect(dialog).not.toContainText(code);
  await expectAccessible(page);

  await button(dialog, "Back").click();
  await button(page, "Review and save").click();
  await expect(dialog.getByRole("checkbox", { name: "db, env DOOR" })).toBeChecked();
  await button(dialog, "Save").click();
  await expect(dialog).toBeHidden();
  expect(await keyring.contents()).toContain(code);
  expect(filesHolding(app.dir, code)).toEqual([]);

  await button(inspector(page), "More").click();
  await page.getByRole("menuitem", { name: "Mark a value as secret…" }).click();
  await button(page, "Review and save").click();
  await dialog.getByRole("checkbox", { name: "db, argument --pin" }).check();
  await expect(dialog.getByRole("list", { name: "Tokens" })).toContainText("DB_PIN");
  await button(dialog, "Save").click();
  await expect.poll(() => app.read(".mcp.json")).toContain(`--pin=\${DB_PIN}`);

  await open("secrets");
  await expect(page.getByRole("listitem", { name: "DB_PGPASSWORD" })).toContainText("Not masked");
  await open("servers?item=db");
  await button(inspector(page), "More").click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await button(page, "Review and save").click();
  await expect(dialog.getByRole("list", { name: "Deleted from the keychain" })).toContainText("DB_DOOR");
  await button(dialog, "Save").click();
  await expect(dialog).toBeHidden();
  expect(await keyring.contents()).not.toContain(code);
});
