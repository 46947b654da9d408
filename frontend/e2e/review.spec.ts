import { existsSync, renameSync } from "node:fs";
import { expect, expectAccessible, test } from "./support";

test("a declined change leaves the inbox, and is found and accepted later", async ({ page, app, open }) => {
  app.write(".agent/exec-allowlist.json", [{ pattern: "git log" }, { pattern: "curl" }]);
  await open("review");
  const verdict = async (command) => (await app.call("rules.check", { project: app.project, command })).verdict;
  await page.getByRole("button", { name: /^Decline: .*curl/ }).click();
  await expect(page.getByRole("heading", { name: "Declined" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Accept all", exact: true }).click();
  await expect(page.getByText("Nothing waits for you.")).toBeVisible();
  expect([await verdict("git log"), await verdict("curl x")]).toEqual(["run", "ask"]);

  await open("inbox");
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  await open("rules");
  await expect(page.getByRole("row", { name: /curl.*Declined/ })).toBeVisible();
  await page.getByRole("button", { name: "1 declined change" }).click();
  await page.getByRole("button", { name: /^Accept: .*curl/ }).click();
  await expect(page.getByText("Nothing to review")).toBeVisible();
  expect(await verdict("curl x")).toBe("run");
});

test("set-up takes a few keys, and a moved folder is named on screen", async ({ page, app, open }) => {
  app.write("package.json", { scripts: { test: "echo tested", lint: "echo linted" } });
  await open("rules");
  await page.getByRole("button", { name: "Set up…" }).click();
  const setup = page.getByRole("dialog", { name: "Set up shop" });
  const press = async (keys: string) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await setup.getByRole("button", { name: /^\d+ rules/ }).focus();
  await press("Enter");
  await expect(setup.getByRole("checkbox", { name: "cat", exact: true })).toBeChecked();
  await setup.getByRole("checkbox", { name: "ls", exact: true }).focus();
  await press("ArrowRight Space");
  await expect(setup.getByRole("checkbox", { name: "cat", exact: true })).not.toBeChecked();
  await press("Tab Tab Tab Tab Tab");
  await expect(setup.getByRole("button", { name: "Set up" })).toBeFocused();
  await press("Enter");
  await expect(setup).toBeHidden();
  await page.keyboard.press("Escape"); // On a machine with agents, the offer to connect them follows.
  const patterns = JSON.parse(app.read(".agent/exec-allowlist.json")).map(({ pattern }) => pattern);
  expect([patterns.includes("ls"), patterns.includes("cat")]).toEqual([true, false]);

  renameSync(app.project, `${app.project}-moved`);
  await expect(page.getByText(`The folder ${app.project} is gone`)).toBeVisible();
  expect(existsSync(app.project)).toBe(false);
  renameSync(`${app.project}-moved`, app.project);
  await expect(page.getByText(`The folder ${app.project} is gone`)).toBeHidden();
});
