import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { freePort, test } from "./desktop";
import { installAgent, makeShop, rounding } from "./shop";

const testScript = `
const fs = require("fs");
// What the window sets for its toolkit must not reach a run.
if (Object.keys(process.env).some((name) => name.startsWith("WEBKIT_DISABLE"))) process.exit(1);
console.log("\\x1b[32mfirst suite passed\\x1b[0m");
const waiting = setInterval(() => {
  if (!fs.existsSync(process.env.HOME + "/proceed")) return;
  clearInterval(waiting);
  console.log("all suites passed");
}, 20);`;

test("press a card's action, approve an agent's command, and find it all after a restart", async ({ desktop }) => {
  const { app } = desktop;
  app.write("package.json", { name: "shop", scripts: { test: "node test.js" } });
  app.write("package-lock.json", { lockfileVersion: 3 });
  app.write("test.js", testScript);
  await desktop.launch();

  await test.step("open a repository with the system's picker, and take what it offers", async () => {
    await desktop.click(/^Open a repository/);
    await expect.poll(() => desktop.window("Open a project")).not.toBe("");
    desktop.xdotool("windowactivate", "--sync", desktop.window("Open a project"), "key", "ctrl+l");
    desktop.xdotool("type", app.project);
    // The picker ignores Enter until it has looked the path up.
    await expect(() => {
      desktop.xdotool("key", "Return");
      expect(desktop.window("Open a project")).toBe("");
    }).toPass({ intervals: [1000] });
    await desktop.sees(/npm (run )?test/, "[role=dialog]");
    await desktop.click(/^Set up/, "[role=dialog] button");
    await desktop.sees(/Added 1 action and \d+ rules/);
    desktop.xdotool("key", "Escape"); // On a machine with agents, the offer to connect them follows.
    await desktop.sees("No cards yet");
    // The rest is about asking, which the sandbox would spare.
    await expect.poll(() => desktop.text("[role=dialog]")).toBe("");
    expect(await app.cli("sandbox", "off")).toMatchObject({ code: 0 });
  });

  await test.step("make a card and press its chip", async () => {
    await expect.poll(() => desktop.text("[role=dialog]")).toBe("");
    desktop.xdotool("key", "c");
    await expect.poll(() => desktop.page.evaluate(() => document.activeElement.matches("input, textarea"))).toBe(true);
    desktop.enter("Fix the checkout total");
    await desktop.sees("Fix the checkout total", "[data-handle]");
    desktop.xdotool("key", "Escape");
    await desktop.click(/^test: never run/);
    await desktop.sees("first suite passed", "[data-column]");
  });

  const agent = await app.agent("claude");
  await test.step("meanwhile, allow an agent's uncovered command once", async () => {
    const call = agent.tool("run_command", { command: "node -p process.platform", reason: "Which system is this?" });
    await desktop.sees(/claude wants to run[\s\S]*node -p process.platform/, "[role=dialog]");
    await desktop.click(/^Allow once/);
    expect(await call).toMatchObject({ status: "finished", exit_code: 0, stdout: "linux\n" });
    app.write(join(app.home, "proceed"), "");
    await desktop.find(/^test: passed/);
  });

  await test.step("drag the card", async () => {
    desktop.pointAt(await desktop.find(/^Fix the checkout total$/));
    const [x, y] = await desktop.find(/^Doing$/, "[data-column], section");
    desktop.xdotool("mousedown", 1);
    for (const offset of [-120, -60, 0]) desktop.pointAt([x + offset, y]);
    await desktop.sees(/Fix the checkout total/, "body");
    desktop.xdotool("mouseup", 1);
    await expect.poll(async () => JSON.parse((await app.cli("cards", "--json")).stdout)[0].column).toBe("Doing");
  });

  await test.step("with the window closed, the server serves on and a request notifies", async () => {
    expect(desktop.notifications).not.toContain("needs you");
    desktop.xdotool("key", "alt+F4");
    await expect.poll(() => desktop.window()).toBe("");
    await expect.poll(() => desktop.page.evaluate(() => document.hasFocus())).toBe(false);
    expect(await agent.tool("run_command", { command: "git status -s" })).toMatchObject({ exit_code: 0 });
    expect(await agent.tool("run_command", { command: "touch parked", wait_seconds: 0 })).toMatchObject({
      status: "pending",
    });
    await expect.poll(() => desktop.notifications).toMatch(/claude needs you in shop[\s\S]*touch parked/);
    expect(spawnSync(desktop.program, { env: app.env }).status).toBe(0);
    await expect.poll(() => desktop.window()).not.toBe("");
  });

  await test.step("quit, which asks while an agent is connected", async () => {
    await desktop.sees("touch parked", "[role=dialog]");
    // The first key after the window is mapped again does not always reach the page.
    await expect(async () => {
      desktop.xdotool("key", "Escape");
      expect(await desktop.text("[role=dialog]")).toBe("");
    }).toPass({ intervals: [250] });
    desktop.xdotool("key", "ctrl+q");
    await desktop.sees("1 agent is connected");
    await desktop.click(/^Quit/);
    expect(await desktop.exited()).toBe(0);
  });

  await test.step("after a restart the card, the log, the decision and the parked request are there", async () => {
    await desktop.launch();
    await desktop.click(/^Needs you/);
    await desktop.click(/touch parked/);
    await desktop.sees(/touch parked[\s\S]*No caller is waiting/, "[role=dialog]");
    await desktop.click(/^Deny/);
    await desktop.click(/^Board/);
    await desktop.find(/^test: passed/);
    await desktop.sees("Fix the checkout total", '[data-column="Doing"]');
    await desktop.click(/^Runs/);
    await desktop.click(/npm (run )?test/);
    await desktop.sees(/first suite passed\s+all suites passed/, "[role=log]");
    await desktop.click(/^Inbox/);
    await desktop.click(/^History/);
    await desktop.sees(/Allowed once\s+node -p process.platform[\s\S]*owner \(window\)/);
    expect(existsSync(join(app.project, "parked"))).toBe(false);
  });
});

test("a taken port can be changed in the window, and a card's text stays text", async ({ desktop }) => {
  const { app } = desktop;
  const squatter = createServer().listen(Number(new URL(app.execURL).port), "127.0.0.1");
  await once(squatter, "listening");
  const body =
    "<img src=x onerror=\"document.title='run'\"> ![remote](https://shop.example/a.png) [the docs](https://shop.example/docs)";
  app.write(".agent/board/note.md", `---\nid: note\ntitle: A <b>note</b>\nstation: Backlog\n---\n${body}\n`);
  await desktop.launch(app.project);

  await desktop.sees("Set up shop", "[role=dialog]");
  await desktop.click(/^Not now/);
  await desktop.sees("already in use");
  const address = `127.0.0.1:${await freePort()}`;
  await desktop.click(/^Choose another port/);
  await desktop.click(/.*/, "[role=dialog] input");
  desktop.xdotool("key", "ctrl+a");
  desktop.enter(address);
  await desktop.sees(address, "footer");
  expect((await fetch(`http://${address}/status`)).status).toBe(200);
  squatter.close();

  await desktop.click(/^A <b>note<\/b>$/);
  await desktop.click(/^the docs$/);
  await expect
    .poll(() => existsSync(join(app.home, "opened")) && app.read(join(app.home, "opened")))
    .toBe("https://shop.example/docs\n");
  const state = await desktop.page.evaluate(() => ({
    title: document.title,
    page: location.protocol,
    images: [...document.images].filter((image) => !image.src.endsWith("/icon.svg")).length,
  }));
  expect(state).toEqual({ title: expect.not.stringMatching(/^run$/), page: "wails:", images: 0 });
});

test("a log is copied across a scroll and saved as a file, and its link opens", async ({ desktop }) => {
  const { app } = desktop;
  const link = "https://docs.example/~me/a(b);c";
  app.write(".agent/actions.json", [{ name: "count", command: `seq 1 3000; echo '${link}'`, toolbar: true }]);
  await desktop.launch(app.project);
  await desktop.sees("for you to accept");
  await app.cli("trust", "--yes");
  // The buttons move up when the banner goes.
  await expect.poll(() => desktop.text()).not.toContain("for you to accept");
  await desktop.click(/^Run count/);
  await desktop.click(/^https:/, "[role=log] a");
  await expect.poll(() => existsSync(join(app.home, "opened")) && app.read(join(app.home, "opened"))).toBe(`${link}\n`);

  await desktop.click(/^2999$/, "[data-offset]");
  await desktop.click(/^Go to the start/);
  desktop.pointAt(await desktop.find(/^2$/, "[data-offset]"));
  desktop.xdotool("keydown", "shift", "click", 1, "keyup", "shift", "key", "ctrl+c");
  const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => `\n${from + index}`).join("");
  const readClipboard = () => {
    void window.runtime.ClipboardGetText().then((text) => Object.assign(window, { copied: text }));
    return window.copied;
  };
  await expect.poll(() => desktop.page.evaluate(readClipboard)).toBe(numbers(3, 2999));

  await desktop.click(/^Download the output/);
  await expect.poll(() => desktop.window("Save as")).not.toBe("");
  await expect(() => {
    desktop.xdotool("windowactivate", "--sync", desktop.window("Save as"), "key", "Return");
    expect(desktop.window("Save as")).toBe("");
  }).toPass({ intervals: [1000] });
  await desktop.sees("Saved the output as");
  const [path] = /\/\S+\.log/.exec(await desktop.text("[aria-label=Notifications]"));
  expect(app.read(path)).toBe(`1${numbers(2, 3000)}\n${link}\n`);
});

test("comment on an agent's work, see only what it changed since, and land it", async ({ desktop }) => {
  const { app } = desktop;
  const mended = rounding["src/cart.js"].replace("would drift by a cent", "drifts").replace("Math.round", "Math.floor");
  const secondTurn = [{ write: ["src/cart.js", mended] }, { say: "Both are done." }];
  installAgent(app, { later: { "T-1": [secondTurn] } })("T-1");
  await makeShop(app);
  await desktop.launch(app.project);
  expect(await app.cli("queue", "add", "T-1", "--agent", "claude")).toMatchObject({ code: 0 });
  await desktop.sees("In review", '[data-card="T-1"]');
  await desktop.click(/^Cart total/);
  await desktop.click(/^Review/, "[aria-label=Card] button");

  await desktop.comment(/would drift by a cent/, "Say it more briefly");
  await desktop.comment(/Math.round\(sum \* share\)/, "Round in the customer's favour");
  await desktop.click(/^Request changes\W+2/);
  await desktop.click(/^Send 2 comments/);

  await desktop.sees("Both are done.");
  const journal = app.read(join(app.dir, "scripts/t-1.json.journal"));
  expect(journal).toMatch(/src\/cart.js, line 4:.*Say it more briefly.*line 6:.*in the customer's favour/);
  await expect
    .poll(() => desktop.diffLines("[data-line-type=change-addition]"))
    .toEqual(["// Rounding after each discount drifts.", "return Math.floor(sum * share);"]);
  await desktop.sees(/Addressed.*Addressed/s, "[data-changes]");

  await desktop.click(/^Land/, "[aria-label=Landing] button");
  await desktop.click(/^Land/, "[role=dialog] button");
  await desktop.sees("This card has landed");
  expect(app.git("show", "main:src/cart.js")).toBe(mended);
});
