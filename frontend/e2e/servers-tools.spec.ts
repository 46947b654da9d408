import { expect, expectAccessible } from "./support";
import { addServers, button, filesHolding, inspect, serverRow, test } from "./support/servers";

test("tools are tried through forms built from their schemas", async ({ page, app, open, serveEverything }) => {
  const [http, sse] = await Promise.all([serveEverything("streamableHttp"), serveEverything("sse")]);
  await addServers(app, { web: { url: http }, legacy: { transport: "sse", url: sse } });
  await open("servers");
  const dialog = page.getByRole("dialog");
  const result = dialog.getByRole("region", { name: "Result" });

  await button(await inspect(page, "web"), "Try get-sum").click();
  await dialog.getByLabel("a", { exact: true }).fill("two");
  await button(dialog, "Call tool").click();
  await expect(dialog).toContainText("Give a number");
  await expect(dialog).toContainText("This is required.");
  await dialog.getByLabel("a", { exact: true }).fill("2");
  await dialog.getByLabel("b", { exact: true }).fill("40.5");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(result).toContainText("42.5");
  await dialog.getByRole("radio", { name: "JSON" }).click();
  await dialog.getByRole("textbox", { name: "Arguments as JSON" }).fill('{"a": "x"}');
  await button(dialog, "Call tool").click();
  await expect(result).toContainText(/Failed.*Invalid arguments/s);

  // JSON moves into the form digit for digit, and what the form cannot hold is dropped only on request.
  await dialog.getByRole("textbox", { name: "Arguments as JSON" }).fill('{"a": 9007199254740993, "b": 1, "c": 2}');
  await dialog.getByRole("radio", { name: "Form" }).click();
  await expect(dialog).toContainText('The form cannot hold "c"');
  await button(dialog, "Use the form without that").click();
  await expect(dialog.getByLabel("a", { exact: true })).toHaveValue("9007199254740993");
  await button(dialog, "Call tool").click();
  await expect(result).toContainText("Answered");
  const runs = await app.call("runs.list", { project: app.project });
  expect(JSON.stringify(runs)).toContain("9007199254740993");
  await dialog.getByRole("radio", { name: "JSON" }).click();
  await dialog.getByRole("textbox", { name: "Arguments as JSON" }).fill('{"a": 5, "b": 6}');
  await dialog.getByRole("radio", { name: "Form" }).click();
  await expect(dialog.getByLabel("b", { exact: true })).toHaveValue("6");
  await page.keyboard.press("Escape");

  await button(page, "Try trigger-long-running-operation").click();
  await dialog.getByLabel("duration").fill("600");
  await button(dialog, "Call tool").click();
  await button(result, "Stop").click();
  await expect(result.getByRole("alert")).toContainText(/stopped|cancelled/i);
  await page.keyboard.press("Escape");

  await button(await inspect(page, "legacy"), "Try get-annotated-message").click();
  await dialog.getByLabel("messageType").selectOption("success");
  await dialog.getByLabel("includeImage").selectOption("true");
  await button(dialog, "Call tool").click();
  await expect(result.getByRole("img", { name: "Returned by the tool" })).toHaveJSProperty("naturalWidth", 20);
  await expectAccessible(page);
  await button(result, "Log").click();
  await expect(page.getByRole("region", { name: "Log" })).toContainText("Operation completed successfully");
});

test("an allowed tool asks again once it changes, and a denied one is refused", async ({
  page,
  app,
  open,
  remote,
  connectAgent,
}) => {
  await addServers(app, { wiki: { url: remote.url } });
  await open("servers");
  const panel = await inspect(page, "wiki");
  const tool = panel.getByRole("listitem", { name: "lookup" });
  await panel.getByRole("switch", { name: "Share with agents" }).click();
  await tool.getByRole("radio", { name: "Allow" }).click();
  await expect(tool.getByRole("radio", { name: "Allow" })).toBeChecked();
  const client = await connectAgent();
  const lookUp = async () => (await client.callTool({ name: "wiki__lookup", arguments: {} })).content[0].text;
  expect(await lookUp()).toBe("<b>No page</b>");

  remote.description = "Looks up a page. <img src=x>\u200b";
  await button(panel, "Reconnect").click();
  await expect(panel).toContainText("1 tool has a new description or schema");
  await expect(tool).toContainText("<img src=x>\\u{200B}");
  await expect(tool.getByRole("radio", { name: "Ask" })).toBeChecked();
  await button(tool, "Try lookup").click();
  await button(page, "Call tool").click();
  await expect(page.getByRole("region", { name: "Result" })).toContainText("<b>No page</b>");
  await page.keyboard.press("Escape");

  await button(panel, "Set all").click();
  await page.getByRole("menuitem", { name: "Deny" }).click();
  await expect(tool.getByRole("radio", { name: "Deny" })).toBeChecked();
  expect(await lookUp().catch(String)).toMatch(/denied/i);
});

test("the owner signs in to a server with OAuth, and out again", async ({ page, app, open, remote, keyring }) => {
  remote.needsSignIn = true;
  await addServers(app, { wiki: { url: remote.url } });
  await open("servers");
  const panel = await inspect(page, "wiki");
  await button(panel, "Sign in").click();
  await expect(serverRow(page, "wiki")).toContainText("Connected");
  expect(await keyring.contents()).toContain(remote.accessToken);
  expect(filesHolding(app.dir, remote.accessToken)).toEqual([]);

  await button(panel, "More").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(serverRow(page, "wiki")).toContainText("Needs sign-in");
  expect(await keyring.contents()).not.toContain(remote.accessToken);
});
