import { createServer } from "node:net";
import { expect, expectAccessible, test } from "./support";

test("a first start: sign in, open a repository and set it up", async ({ page, app }) => {
  app.write("package.json", { scripts: { test: "echo tested", lint: "echo linted" } });
  await app.start({ project: "" });
  await page.goto(new URL(app.browserURL).origin);
  await expect(page.getByText("Sign in to Runboard")).toBeVisible();
  await page.goto(app.browserURL);
  await expect(page.getByText("Welcome to Runboard")).toBeVisible();
  expect(page.url()).not.toContain("key=");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Open a repository" }).click();
  await page.getByRole("combobox", { name: "Path" }).fill(`${app.dir}/sh`);
  await page.getByRole("option", { name: "shop" }).click();
  await page.getByRole("button", { name: "Open", exact: true }).click();
  const setup = page.getByRole("dialog", { name: "Set up shop" });
  await setup.getByRole("checkbox", { name: /^lint/ }).uncheck();
  await expectAccessible(page);
  await setup.getByRole("button", { name: "Set up" }).click();
  await expect(setup).toBeHidden();
  await page.keyboard.press("Escape"); // On a machine with agents, the offer to connect them follows.
  expect(JSON.parse(app.read(".agent/actions.json")).map(({ name }) => name)).toEqual(["test"]);

  await page.getByRole("button", { name: "shop: project menu" }).click();
  await page.getByRole("menuitem", { name: "Close project" }).click();
  await expect(page.getByText("Welcome to Runboard")).toBeVisible();
});

test("outside changes wait for review, and a broken file is named and kept", async ({ page, app, open }) => {
  const allowlist = ".agent/exec-allowlist.json";
  await open("rules");
  app.write(allowlist, [{ pattern: "git log" }, { pattern: "rm", writes: true }]);
  await expect(page.getByRole("row", { name: /git log.*Not accepted/ })).toBeVisible();
  await page.getByRole("button", { name: "Review", exact: true }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "git log" })).toContainText("+");
  await expect(page.getByRole("listitem").filter({ hasText: "Writes files" })).toContainText(/Allow\s*rm/);
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Accept: .*git log/ }).click();
  await expect(page.getByRole("button", { name: /^Accept: / })).toHaveCount(1);
  const verdict = async (command) => (await app.call("rules.check", { project: app.project, command })).verdict;
  expect([await verdict("git log -3"), await verdict("rm x")]).toEqual(["run", "ask"]);

  const broken = '[\n  {"pattern": "git log"},\n  {"pattern" oops}\n]\n';
  app.write(allowlist, broken);
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("exec-allowlist.json:3");
  await open("rules");
  await page.getByRole("button", { name: "New rule" }).click();
  await page.getByLabel("Commands that begin with").fill("ls");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("exec-allowlist.json");
  expect(app.read(allowlist)).toBe(broken);
});

test("rules are tried, added, edited, deleted and brought back", async ({ page, app, open }) => {
  await open("rules");
  const trial = page.getByRole("complementary", { name: "Try a command" });
  await trial.getByRole("textbox").fill("git status");
  await expect(trial).toContainText("Asks you first");
  await trial.getByRole("button", { name: "Add the rule git status" }).click();
  await page.getByRole("button", { name: "Save rule" }).click();
  await expect(trial).toContainText("Runs without asking");
  await (await app.agent()).tool("run_command", { command: "git status" });
  const row = page.getByRole("row", { name: /git status/ });
  await expect(row.getByRole("cell", { name: "1", exact: true })).toBeVisible();
  await expectAccessible(page);

  await row.getByRole("button", { name: "Edit git status" }).click();
  await page.getByRole("radio", { name: "Deny" }).click();
  await page.getByRole("button", { name: "Save rule" }).click();
  await expect(trial).toContainText("Is denied");
  await row.getByRole("button", { name: "Delete git status" }).click();
  await expect(trial).toContainText("Asks you first");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(trial).toContainText("Is denied");
});

test("a command that is allowed again and again is proposed as a rule", async ({ page, app, open }) => {
  await app.start();
  const agent = await app.agent();
  for (let times = 0; times < 3; times++) {
    const { request_id, run_id } = await agent.tool("run_command", { command: "git status", wait_seconds: 0 });
    await app.call("requests.answer", { id: request_id, answer: "once" });
    await agent.tool("read_run", { run_id });
  }
  await open("rules");
  const proposal = page.getByText("You allowed git status 3 times.");
  await expect(proposal).toBeVisible();
  await page.getByRole("button", { name: "Add the rule…" }).click();
  await page.getByRole("button", { name: "Save rule" }).click();
  await expect(page.getByRole("row", { name: /git status.*In force/ })).toBeVisible();
  await expect(proposal).toBeHidden();
});

test("the exec server moves, but not to a taken port, and settings are kept", async ({ page, app, open }) => {
  const taken = createServer();
  await new Promise((ready) => taken.listen(0, "127.0.0.1", ready));
  try {
    await open("settings");
    const address = page.getByRole("textbox", { name: "Address" });
    await address.fill(String(taken.address().port));
    await address.press("Enter");
    await expect(address).toHaveAccessibleDescription(/already in use/);
    await expect(page.getByRole("contentinfo")).toContainText(app.execURL);
    await address.fill("127.0.0.1:0");
    await address.press("Enter");
    await expect(page.getByRole("contentinfo")).not.toContainText(app.execURL);
    await expect(page.getByRole("contentinfo")).toContainText((await app.call("app.status")).url);
  } finally {
    taken.close();
  }
  await expect(page.getByText(/^PATH has \d+ folders/)).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Runs at once").fill("3");
  await page.getByRole("radio", { name: "Dark" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect.poll(() => app.call("app.settings")).toMatchObject({ max_runs: 3, theme: "dark" });
});
