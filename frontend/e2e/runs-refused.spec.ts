import { expect, test } from "./support";

test("a refused input keeps the dialog, and a refused restart says why", async ({ page, app, open }) => {
  const inputs = [{ name: "who" }, { name: "file", kind: "file" }];
  app.write(".agent/actions.json", [
    { name: "dev", command: "echo {who} {file}; sleep 600", service: true, toolbar: true, inputs },
  ]);
  await app.start();
  await app.trust();
  await open("runs");
  await page.getByRole("button", { name: "Run dev" }).click();
  await page.getByLabel("who").fill("Ada");
  await page.getByPlaceholder("A file in the project").fill("../outside");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("must be inside the project");
  await page.getByPlaceholder("A file in the project").fill("inside");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("log")).toHaveText("Ada inside");

  await app.call("rules.save", { project: app.project, rule: { pattern: "sleep", decision: "deny" } });
  await page.getByRole("list", { name: "Services" }).getByRole("button", { name: "Restart dev" }).click();
  await expect(page.getByText(/refused by the deny rule/)).toBeVisible();
  await expect(page.getByRole("row")).toHaveText([/State/, /Running/]);
});

test("what a command left in the background can be stopped from its log", async ({ page, app, open }) => {
  app.write(".agent/actions.json", [{ name: "up", command: "sleep 600 &", toolbar: true }]);
  await app.start();
  await app.trust();
  await open("runs");
  await page.getByRole("button", { name: "Run up" }).click();
  await expect(page.getByRole("row").last()).toContainText("Left running");
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await expect(page.getByText("Left running")).toHaveCount(0);
});
