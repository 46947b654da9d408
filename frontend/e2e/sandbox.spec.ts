import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./support";

test.use({ offersSandbox: true });

test.beforeEach(async ({ app }) => {
  app.git("remote", "add", "origin", "https://git.example/shop.git");
  await app.start();
  const { available, reason } = await app.call("sandbox.status", { project: app.project });
  test.skip(!available, reason);
});

test("the set-up turns the sandbox on, and a blocked write is allowed from the log", async ({ app, page, open }) => {
  await open();
  await page.getByRole("button", { name: "Set up…" }).click();
  const setup = page.getByRole("dialog", { name: "Set up shop" });
  await expect(setup.getByLabel(/^Run commands without asking/)).toBeChecked();
  await expect(setup.getByLabel("git.example")).toBeChecked();
  await expectAccessible(page);
  await setup.getByRole("button", { name: "Set up" }).click();
  await expect(setup).toBeHidden();
  await page.keyboard.press("Escape"); // On a machine with agents, the offer to connect them follows.

  const agent = await app.agent("claude");
  app.write(join(app.home, "notes/.keep"), "");
  const command = "for n in 1; do touch ~/notes/today; done";
  const failed = await agent.tool("run_command", { command });
  expect(failed).toMatchObject({ exit_code: 1, sandbox: "inside" });
  await open(`runs?run=${failed.run_id}`);
  const blocked = page.getByRole("list", { name: "Blocked by the sandbox" });
  await expect(blocked).toContainText(`Write in ${app.home}/notes`);
  await expect(page.getByRole("img", { name: "confined" }).first()).toBeVisible();
  await expectAccessible(page);
  await blocked.getByRole("button", { name: "Allow in this project" }).click();
  await expect(blocked).toContainText("Allowed from the next run");
  await agent.tool("run_command", { command });
  expect(existsSync(join(app.home, "notes/today"))).toBe(true);

  await open("sandbox");
  await expect(page.getByRole("switch", { name: "Sandbox" })).toBeChecked();
  await expect(page.getByRole("list", { name: "Hosts" })).toContainText("git.example");
  await page.getByLabel("Host, port or folder to allow").fill("localhost:5432");
  await page.getByRole("button", { name: "Allow", exact: true }).click();
  await expect(page.getByRole("list", { name: "Your own ports" })).toContainText("localhost:5432");
  await expectAccessible(page);
  await page.getByRole("button", { name: `Remove ${app.home}/notes` }).click();
  await expect(page.getByRole("list", { name: "Folders to write in" })).toBeHidden();
  expect(await agent.tool("run_command", { command })).toMatchObject({ exit_code: 1 });
});

test("an existing project is offered it once, a connection waits for its answer, and a port shows", async ({
  app,
  page,
  open,
}) => {
  await app.cli("init");
  await open();
  await expect(page.getByRole("button", { name: "No thanks" })).toBeVisible();
  await page.getByRole("button", { name: "Turn on…" }).click();
  await page.getByRole("dialog").getByLabel("git.example").uncheck();
  await page.getByRole("button", { name: "Turn on", exact: true }).click();
  await expect(page.getByRole("button", { name: "Turn on…" })).toBeHidden();
  expect(JSON.stringify(await app.call("sandbox.status", { project: app.project }))).not.toContain("git.example");

  const owners = createServer((_, response) => response.end("from the owner")).listen(0, "127.0.0.1");
  await once(owners, "listening");
  const { port } = owners.address() as AddressInfo;
  const agent = await app.agent("claude");
  const fetched = agent.tool("run_command", { command: `curl -s --noproxy '' http://127.0.0.1:${port}/` });
  const dialog = page.getByRole("dialog", { name: `claude wants to connect to localhost:${port}` });
  await expect(dialog.getByRole("button", { name: "Always everywhere" })).toBeEnabled();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Always everywhere" }).click();
  expect(await fetched).toMatchObject({ stdout: "from the owner" });
  owners.close();
  const { grants } = await app.call("sandbox.status", { project: app.project });
  expect(grants).toContainEqual(expect.objectContaining({ everywhere: true }));

  const card = await agent.tool("create_card", { title: "Show the basket" });
  const serve = `node -e 'require("http").createServer((_, r) => r.end()).listen(0)'`;
  await agent.tool("run_command", { command: serve, card: card.id, wait_seconds: 0 });
  const link = { name: /^localhost:\d+/ };
  await expect(page.getByRole("main").getByRole("button", link)).toBeVisible();
  await expect(page.getByRole("list", { name: "Services" }).getByRole("button", link)).toBeVisible();
});
