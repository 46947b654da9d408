import { cardPath, handle, panel, tile, writeCards } from "./board-support";
import { expect, expectAccessible, test } from "./support";

test("a blocked card says by what, and the owner edits its dependencies", async ({ app, page, open }) => {
  writeCards(app, "schema", { id: "server", depends_on: "schema, gone" }, { id: "page", depends_on: "server" });
  await app.start();
  await open("board");
  await expect(tile(page, "server")).toContainText("Blocked by gone (missing), schema");
  await handle(page, "server").click();
  await expectAccessible(page);

  const add = panel(page).getByLabel("Add dependency");
  await add.fill("page");
  await add.press("Enter");
  await expect(page.getByText("server → page → server").first()).toBeVisible();
  await add.fill("");
  await panel(page).getByRole("button", { name: "Unlink gone" }).click();
  await expect(tile(page, "server")).toContainText("Blocked by schema");
  expect(app.read(cardPath("server"))).toContain("depends_on: schema\n");
  writeCards(app, { id: "schema", station: "Done" });
  await expect(tile(page, "server")).not.toContainText("Blocked");
});

test("a worktree is offered what it would lack, and catches up with its base", async ({ app, page, open }) => {
  writeCards(app, "server");
  app.write(".gitignore", ".env\n");
  app.write(".env", "A=1\n");
  app.write("package.json", { dependencies: { a: "1" } });
  app.git("add", "-A");
  app.git("commit", "-qm", "Start");
  app.git("branch", "dev");
  await app.start();
  await open("board");
  await handle(page, "server").click();
  await page.getByRole("button", { name: "Create worktree" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("npm install --no-package-lock");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Add action" }).click();
  await expect(dialog.getByLabel("Prepare it with")).toHaveValue("install");
  await dialog.getByLabel("Prepare it with").selectOption("");
  await dialog.getByRole("button", { name: "Always copy" }).click();
  await expect(dialog).not.toContainText("Git ignores");
  await dialog.getByLabel("Start from and land on").selectOption("dev");
  await dialog.getByRole("button", { name: "Create" }).click();
  await expect(dialog).toBeHidden();
  const { server: tree } = await app.call("worktrees.list", { project: app.project });
  expect([tree.base, tree.setup_run, app.read(`${tree.dir}/.env`)]).toEqual(["dev", undefined, "A=1\n"]);

  app.git("commit", "-qm", "Move on", "--allow-empty");
  app.git("branch", "--force", "dev");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(panel(page)).toContainText("Behind dev by 1 commit");
  await panel(page).getByRole("button", { name: "Update" }).click();
  await expect(panel(page)).not.toContainText("Behind dev");
});
