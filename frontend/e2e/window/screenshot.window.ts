// Takes the pictures in docs/images. The window and all that it shows are real, and scripts play the agents.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { App } from "../support/app";
import { type Desktop, test } from "./desktop";
import { installAgent, makeShop, rounding } from "./shop";

const folder = process.env.RUNBOARD_SCREENSHOTS ?? join(import.meta.dirname, "../../../docs/images");

async function openShop(desktop: Desktop, width: number, height: number) {
  await makeShop(desktop.app);
  await desktop.launch(desktop.app.project);
  desktop.xdotool("windowsize", "--sync", desktop.window(), width, height);
  await desktop.sees("Export orders as CSV");
}

/** Saves the window with a small palette, which keeps the file small. */
async function picture(desktop: Desktop, name: string) {
  desktop.pointAt([20, 400]);
  await desktop.page.evaluate(() => {
    document.body.dataset.painted = "no";
    requestAnimationFrame(() => requestAnimationFrame(() => (document.body.dataset.painted = "yes")));
  });
  await expect.poll(() => desktop.page.evaluate(() => document.body.dataset.painted)).toBe("yes");
  expect(await desktop.text(), "a scratch path must not show").not.toContain(desktop.app.dir);
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${name}.png`);
  desktop.screenshot(file);
  execFileSync("convert", [file, "-strip", "+dither", "-colors", "255", `PNG8:${file}`]);
}

const tileSays = (desktop: Desktop, card: string, text: string) => desktop.sees(text, `[data-card="${card}"]`);

/** Sends a line through Claude Code's hook and runs what comes back, as that agent does. Gives the exit code. */
async function claudeRuns(app: App, command: string) {
  const event = { hook_event_name: "PreToolUse", session_id: "walk", cwd: app.project, tool_name: "Bash" };
  const { stdout } = await app.cli("hook", "claude", { stdin: JSON.stringify({ ...event, tool_input: { command } }) });
  const rewritten = JSON.parse(stdout).hookSpecificOutput.updatedInput.command;
  return new Promise((done) => {
    execFile("bash", ["-c", rewritten], { cwd: app.project, env: app.env }, (error) => done(error?.code ?? 0));
  });
}

test("a terminal agent behind the gate", async ({ desktop }) => {
  const { app } = desktop;
  await openShop(desktop, 1100, 660);
  expect(await app.cli("connect", "claude", "--gate-shell", "--yes")).toMatchObject({ code: 0 });
  await (await app.agent("claude-code")).tool("update_card", { id: "T-1", claim: "claude" });

  await claudeRuns(app, "git checkout -b round-once");
  await claudeRuns(app, "grep -rn 'Math.round' src | head");
  app.write("test/cart.test.js", rounding["test/cart.test.js"]);
  expect(await claudeRuns(app, "npm test 2>&1 | tail -20")).toBe(1);
  app.write("src/cart.js", rounding["src/cart.js"]);
  await claudeRuns(app, "for f in src/*.js; do node --check $f; done");
  expect(await claudeRuns(app, "npm test 2>&1 | tail -20")).toBe(0);
  await claudeRuns(app, "rm -rf fixtures .env");
  await desktop.click(/^Runs$/);
  await desktop.sees("rm -rf fixtures");
  await picture(desktop, "terminal-runs");

  await desktop.click(/rm -rf fixtures/);
  await desktop.click(/^Show$/);
  await desktop.sees("orders.csv", "[role=dialog]");
  await desktop.find(/^Undo/, "[role=dialog] button");
  await picture(desktop, "terminal-undo");
  await desktop.click(/^Undo/, "[role=dialog] button");
  await desktop.find(/^Redo/, "[role=dialog] button");
  expect(app.read(".env")).toContain("PORT");
  desktop.xdotool("key", "Escape");
  await desktop.click(/^Board$/);
  await expect.poll(() => desktop.text()).not.toContain("Put back");

  const push = claudeRuns(app, 'git commit -am "Round the cart total once" && git push -u origin round-once');
  await desktop.find(/^Allow once/);
  await picture(desktop, "terminal-push");
  await desktop.click(/^Deny/);
  expect(await push).toBe(125);
});

test("five cards from queued to landed", async ({ desktop }) => {
  const finish = installAgent(desktop.app);
  await openShop(desktop, 1280, 720);

  desktop.xdotool("keydown", "ctrl");
  for (const title of [/^Cart total/, /^Show VAT/, /^Accept gift/, /^Search ignores/, /^Export orders/])
    await desktop.click(title);
  desktop.xdotool("keyup", "ctrl");
  await desktop.sees("5 selected");
  desktop.xdotool("key", "q");
  await desktop.find(/^Queue/, "[role=dialog] button");
  await picture(desktop, "queue-dialog");
  await desktop.click(/^Queue/, "[role=dialog] button");

  finish("T-1");
  await tileSays(desktop, "T-1", "In review");
  for (const card of ["T-3", "T-4", "T-5"]) await desktop.find(/^test: passed/, `[data-card="${card}"] button`);
  await tileSays(desktop, "T-5", "Working");
  await expect.poll(() => desktop.text()).not.toContain("Queued 5 cards");
  await picture(desktop, "queue-board");

  await desktop.click(/^Cart total/);
  await desktop.click(/^Review/, "[aria-label=Card] button");
  await desktop.comment(/Math.round\(sum \* share\)/, "Should half a cent go to the customer?");
  await desktop.click(/^Run tests on the base/);
  await desktop.find(/^Fails on the base/);
  await desktop.click(/.*/, "[aria-label='Tests and checks'] [aria-expanded=true]");
  await picture(desktop, "review");
  await desktop.click(/^Board$/);

  finish("T-2", "T-3", "T-4", "T-5");
  for (const card of ["T-1", "T-3", "T-4", "T-5", "T-2"]) {
    await tileSays(desktop, card, "In review");
    expect(await desktop.app.cli("land", card)).toMatchObject({ code: 0 });
  }
  await tileSays(desktop, "T-2", "Proven");
  await picture(desktop, "queue-landed");
});

test("the README's board", async ({ desktop }) => {
  const { app } = desktop;
  const push = { command: "git push -u origin HEAD", reason: "Share the export for a first look." };
  const finish = installAgent(app, { extra: { "T-5": [{ tool: ["exec", "run_command", push] }] } });
  await openShop(desktop, 1440, 520);
  finish("T-1", "T-3", "T-4");
  await app.cli("queue", "add", "T-1", "T-4", "--land", "--agent", "claude");
  for (const card of ["T-1", "T-4"]) await tileSays(desktop, card, "Proven");
  await app.cli("queue", "add", "T-3", "T-2", "T-5", "--slots", "2", "--agent", "claude");
  await desktop.find(/^Deny/);
  desktop.xdotool("key", "Escape");
  await app.cli("queue", "add", "T-6", "--agent", "claude");
  await tileSays(desktop, "T-3", "In review");
  await tileSays(desktop, "T-6", "Queued");
  await desktop.find(/^test: passed/, '[data-card="T-2"] button');
  await picture(desktop, "board");
});
