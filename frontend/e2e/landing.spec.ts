import { chmodSync } from "node:fs";
import { join } from "node:path";
import { handle, tile, writeCards } from "./board-support";
import { expect, expectAccessible, test } from "./support";

test("a card that fails once merged waits in the inbox, and lands when mended", async ({ app, page, open }) => {
  writeCards(app, "left", "right");
  app.write(".agent/actions.json", [{ name: "test", command: "sh check.sh" }]);
  app.write("check.sh", "if grep -q on left && grep -q on right; then echo 'both are on'; exit 1; fi\n");
  app.write(join(app.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  app.git("add", "-A");
  app.git("commit", "-qm", "Start");
  await app.start();
  await app.trust();
  const dirs: Record<string, string> = {};
  for (const card of ["left", "right"]) {
    dirs[card] = (await app.call("worktrees.create", { project: app.project, card })).dir;
    app.write(join(dirs[card], card), "on\n");
  }
  await app.call("landings.add", { project: app.project, card: "left", wait: true });
  await open("board");
  await handle(page, "right").click();

  const changes = page.getByRole("region", { name: "Changes" });
  const dialog = page.getByRole("dialog");
  await changes.getByRole("button", { name: "Land…" }).click();
  await expect(dialog).toContainText("only when test has passed on the merged code");
  await expect(dialog.getByRole("region", { name: "What will land" })).toContainText("right");
  await dialog.getByText("Squash").click();
  await dialog.getByLabel("Message").fill("Turn right on");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Land" }).click();
  await expect(changes).toContainText("both are on");

  await open("inbox");
  await expect(page.getByText("“test” failed on the merged tree.")).toBeVisible();
  await expectAccessible(page);
  app.write(join(dirs.right, "right"), "off\n");
  await page.getByRole("button", { name: "Open the card" }).click();
  await changes.getByRole("button", { name: "Land…" }).click();
  await expect(dialog.getByLabel("Message")).toHaveValue("Turn right on");
  await dialog.getByRole("button", { name: "Land" }).click();
  await expect(tile(page, "right")).toContainText("Landed");
  expect(app.read("right")).toBe("off\n");
});

test("a card shows its pull request's CI", async ({ app, page, open }) => {
  writeCards(app, "search");
  app.write(join(app.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  const bin = join(app.dir, "stand-ins");
  const view = JSON.stringify({ state: "OPEN", statusCheckRollup: [{ conclusion: "FAILURE" }] });
  app.write(
    join(bin, "gh"),
    `#!/bin/sh\ncase $2 in list) echo '[]';; create) echo https://example.com/pull/7;; view) echo '${view}';; esac\n`,
  );
  chmodSync(join(bin, "gh"), 0o755);
  app.write(join(app.home, ".profile"), `export PATH='${bin}:${process.env.PATH}'\n`);
  app.git("add", "-A");
  app.git("commit", "-qm", "Start");
  app.git("init", "-q", "--bare", join(app.dir, "remote"));
  app.git("remote", "add", "origin", join(app.dir, "remote"));
  await app.start();
  const { dir } = await app.call("worktrees.create", { project: app.project, card: "search" });
  app.write(join(dir, "search.js"), "");
  await open("board");
  await handle(page, "search").click();
  await page.getByRole("button", { name: "Land…" }).click();
  await page.getByRole("dialog").getByText("Pull request", { exact: true }).click();
  await page.getByRole("button", { name: "Propose" }).click();
  await expect(tile(page, "search")).toContainText("#7 CI failed");
});
