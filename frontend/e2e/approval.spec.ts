import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./support";

const approval = (page) => page.getByRole("dialog", { name: /wants to run/ });

test("an agent's call is allowed once, always, and denied with a note", async ({ page, app, open }) => {
  app.write(".agent/exec-allowlist.json", [{ pattern: "echo" }]);
  await open("runs");
  await app.trust();
  const agent = await app.agent("claude");
  const dialog = approval(page);

  const once = agent.tool("run_command", { command: "echo hello && git --version", reason: "Checking the tools" });
  await expect(dialog).toContainText("claude wants to run a command");
  await expect(dialog.locator("mark")).toHaveText("git --version");
  await expect(dialog).toContainText(/Program\s*\/.*git/);
  await expect(dialog).toContainText(/Agent's claim\s*Checking the tools/);
  const allow = dialog.getByRole("button", { name: "Allow once" });
  await expect(allow).toBeEnabled();
  await page.keyboard.press("Enter");
  await allow.press("Enter");
  await expectAccessible(page);
  expect(await app.call("requests.pending")).toHaveLength(1);
  await page.keyboard.press("ControlOrMeta+Enter");
  expect(await once).toMatchObject({ exit_code: 0, stdout: expect.stringMatching(/^hello\ngit version/) });
  await expect(dialog).toBeHidden();

  const always = agent.tool("run_command", { command: "git status --short" });
  await expect(dialog.getByRole("textbox", { name: "Rule" })).toHaveValue("git status");
  await dialog.getByRole("textbox", { name: "Rule" }).fill("git status --short");
  await dialog.getByRole("button", { name: "Always" }).click();
  expect((await always).exit_code).toBe(0);
  expect(app.read(".agent/exec-allowlist.json")).toContain('"git status --short"');
  expect((await agent.tool("run_command", { command: "git status --short -b" })).exit_code).toBe(0);
  await expect(dialog).toBeHidden();

  const mine = agent.tool("run_command", { command: "git branch" });
  await dialog.getByLabel("Only for me").check();
  await dialog.getByRole("button", { name: "Always" }).click();
  expect((await mine).exit_code).toBe(0);
  expect(app.read(".agent/exec-allowlist.json")).not.toContain("git branch");
  await expect(dialog).toBeHidden();

  const denied = agent.tool("run_command", { command: "touch canary" });
  await dialog.getByLabel("Note for the agent").fill("Use the build folder");
  await dialog.getByRole("button", { name: "Deny" }).click();
  expect(await denied).toMatchObject({ status: "denied", error: expect.stringContaining("Use the build folder") });
  expect(existsSync(join(app.project, "canary"))).toBe(false);

  await page.getByRole("button", { name: "Inbox" }).click();
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("row", { name: /Denied.*touch canary.*Use the build folder/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /Allowed once.*echo hello/ })).toBeVisible();
  await expectAccessible(page);
});

test("requests wait while the owner types, queue up, and survive a restart", async ({ page, app, open }) => {
  await open("rules");
  const agent = await app.agent();
  const dialog = approval(page);
  const box = page.getByRole("textbox", { name: "Try a command" });
  // With the page's clock held, the owner is still typing however slow the machine is.
  await page.evaluate(() => Object.assign(performance, { now: () => 1 }));
  await box.pressSequentially("git st");
  await agent.tool("run_command", { command: "printf first", wait_seconds: 0 });
  await agent.tool("run_command", { command: "printf second", wait_seconds: 0 });
  await expect(page.getByRole("button", { name: "Needs you · 2" })).toBeVisible();
  await expect(box).toBeFocused();

  await app.stop();
  await expect(page.getByRole("contentinfo")).toContainText("Disconnected");
  await app.start();
  await expect(page.getByRole("contentinfo")).toContainText(app.execURL);
  await page.reload();
  await page.getByRole("button", { name: "Needs you · 2" }).click();
  await expectAccessible(page);
  await page.getByRole("button", { name: /printf first/ }).click();
  await expect(dialog).toContainText("1 of 2");
  await expect(dialog).toContainText("No caller is waiting any more");
  await dialog.getByRole("button", { name: "Run now" }).click();
  await expect(dialog.getByRole("figure")).toHaveText("printf second");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("log")).toHaveText("first");
  await expect(page.getByRole("button", { name: "Needs you · 1" })).toBeVisible();
});

test("a press as a request appears answers nothing, and its text stays text", async ({ page, app, open }) => {
  await open("runs");
  await page.evaluate(() =>
    new MutationObserver((_, observer) => {
      const allow = [...document.querySelectorAll("button")].find((button) =>
        button.textContent.includes("Allow once"),
      );
      allow?.click();
      if (allow) observer.disconnect();
    }).observe(document.body, { childList: true, subtree: true }),
  );
  const agent = await app.agent("<b>agent</b>");
  const command = "printf '<img src=x onerror=alert(1)>\u202e\u200b'";
  await agent.tool("run_command", { command, reason: "<script>alert(2)</script>", wait_seconds: 0 });
  const dialog = approval(page);
  await expect(dialog.getByRole("figure")).toHaveText("printf '<img src=x onerror=alert(1)>\\u{202E}\\u{200B}'");
  await expect(dialog).toContainText("<script>alert(2)</script>");
  await expect(dialog.getByRole("button", { name: "Allow once" })).toBeEnabled();
  const [request] = await app.call("requests.pending");

  expect((await app.cli("deny", request.id)).code).toBe(0);
  await expect(dialog).toBeHidden();
});

test("an agent's question is answered from the inbox", async ({ page, app, open }) => {
  await open("inbox");
  const agent = await app.agent();
  const { id } = await agent.tool("create_card", { title: "Checkout" });
  await agent.tool("update_card", { id, question: "Round prices up or down?" });
  await expect(page.getByText("Round prices up or down?")).toBeVisible();
  await page.getByRole("textbox", { name: /^Answer to/ }).fill("Half to even");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  expect(app.read(`.agent/board/${id}.md`)).toContain("Half to even");
});

test("a dialog that was dismissed stays closed when the button's answer comes late", async ({ page, app, open }) => {
  app.write(".agent/actions.json", [{ name: "test", command: "echo ok" }]);
  await open("actions");
  let release: (value?: unknown) => void;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/api/actions.run", async (route) => {
    const response = await route.fetch();
    await held;
    await route.fulfill({ response });
  });
  const run = page.getByRole("button", { name: "Run test" });
  await run.click();
  await expect(approval(page)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(approval(page)).toBeHidden();

  // The late answer reads the requests, and then refreshes them.
  let reads = 0;
  page.on("requestfinished", (request) => {
    if (request.url().endsWith("/requests.pending")) reads++;
  });
  release();
  await expect.poll(() => reads).toBeGreaterThan(1);
  await expect(approval(page)).toBeHidden();
  await run.click();
  await expect(approval(page)).toBeVisible();
});
