import { expect, expectAccessible, test } from "./support";

async function withAction(app, action, script) {
  app.write("job.sh", script);
  app.write(".agent/actions.json", [{ command: "sh job.sh", toolbar: true, ...action }]);
  await app.start();
  await app.trust();
}

test("an action is written, asks for its inputs and runs by its shortcut", async ({ page, app, open }) => {
  app.write("docs/a b.txt", "");
  await open("actions");
  await page.getByRole("button", { name: "New action" }).click();
  await page.getByLabel("Name", { exact: true }).fill("greet");
  await page.getByLabel("Command", { exact: true }).fill("echo {who} {file}");
  for (const [index, name] of ["who", "file"].entries()) {
    await page.getByRole("button", { name: "Add input" }).click();
    await page.getByLabel(`Name of input ${index + 1}`).fill(name);
  }
  await page.getByLabel("Kind of input 2").selectOption("file");
  await page.getByLabel("Shortcut").press("Alt+g");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save action" }).click();
  await expect(page.getByRole("button", { name: "Run greet" })).toBeVisible();

  await page.keyboard.press("Alt+g");
  await page.getByLabel("who").fill("<b>$(id)</b>");
  await page.getByRole("button", { name: "Choose a file" }).click();
  await page.getByRole("option", { name: "docs" }).click();
  await page.getByRole("option", { name: "a b.txt" }).click();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("log")).toHaveText("<b>$(id)</b> docs/a b.txt");
  await expect(page.getByRole("listitem", { name: "greet" })).toContainText("Passed in");
  await expectAccessible(page);
});

test("a service shows colours, progress and a chart live, and restarts and stops", async ({ page, app, open }) => {
  const script = String.raw`printf '\033[32mready\033[0m on http://localhost:4321\n10%%\r99%%\n[3/20]\n'
    echo '{"kind":"chart","series":[{"name":"loss","points":[[0,3],[1,2]]}]}'
    sleep 600`;
  await withAction(app, { name: "dev", service: true }, script);
  await open("runs");
  await page.getByRole("button", { name: "Run dev" }).click();
  const log = page.getByRole("log");
  await expect(log.getByText("ready")).toHaveCSS("color", "rgb(21, 112, 58)");
  await expect(log).toContainText("99%");
  await expect(log).not.toContainText("10%");
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "3");
  await expect(page.getByRole("figure")).toContainText("loss 2");
  const services = page.getByRole("list", { name: "Services" });
  await expect(services).toContainText("localhost:4321");
  await expectAccessible(page);

  await services.getByRole("button", { name: "Restart dev" }).click();
  await expect(page.getByRole("row")).toHaveText([/State/, /Running/, /Stopped/]);
  await services.getByRole("button", { name: "Stop dev" }).click();
  await expect(page.getByRole("row")).toHaveText([/State/, /Stopped/, /Stopped/]);
});

test("a long failed log opens at its error, is searched whole, and outlives a restart", async ({ page, app, open }) => {
  const script = "seq 1 200000; echo 'src/cart.js:2:5: error: no total'; seq 200001 400000; exit 3";
  app.write("src/cart.js", "\n\n");
  app.write("editor.sh", `echo "$@" > '${app.project}/opened'`);
  app.write("opened", "");
  await withAction(app, { name: "test" }, script);
  const editor = `sh ${app.project}/editor.sh {file} {line}`;
  await app.call("app.saveSettings", { ...(await app.call("app.settings")), editor });
  expect((await (await app.agent()).tool("run_action", { name: "test" })).exit_code).toBe(3);
  await app.restart();

  await open("runs");
  await page.getByRole("radio", { name: "Failed" }).click();
  await page.getByRole("row", { name: /Failed.*test/ }).click();
  const log = page.getByRole("log");
  const marked = log.locator("[aria-current]");
  await expect(marked).toHaveText(/error: no total/);
  await expect(marked).toBeInViewport();
  await marked.getByRole("link").click();
  await expect.poll(() => app.read("opened")).toBe(`${app.project}/src/cart.js 2\n`);

  await page.getByRole("searchbox", { name: "Search the log" }).fill("77777");
  for (const line of ["77777", "177777", "277777"]) {
    await expect(marked).toHaveText(line);
    await expect(marked).toBeInViewport();
    await page.keyboard.press("Enter");
  }
  await page.getByRole("button", { name: "Follow the output" }).click();
  await expect(log.getByText("400000")).toBeInViewport();
  await page.getByRole("button", { name: "Go to the start" }).click();
  await expect(log.getByText("1", { exact: true })).toBeInViewport();
});

test("a flood is followed to its end in a small page", async ({ page, app, open }) => {
  await withAction(app, { name: "flood" }, "while [ ! -e go ]; do sleep 0.05; done; seq 1 3000000; echo the end");
  await open("runs");
  await page.getByRole("button", { name: "Run flood" }).click();
  await expect(page.getByText("No output yet.")).toBeVisible();
  app.write("go", "");
  await expect(page.getByRole("log").getByText("the end")).toBeInViewport();
  expect(await page.getByRole("log").locator("[data-index]").count()).toBeLessThan(200);
});

test("older runs load as the table scrolls, and the filter reaches them all", async ({ page, app, open }) => {
  await app.start();
  const agent = await app.agent();
  for (let index = 0; index < 110; index++) await agent.tool("run_command", { command: `true run-${index}.` });
  await open("runs");
  const table = page.getByRole("grid", { name: "Runs" });
  await expect(table).toContainText("run-109.");
  await expect(async () => {
    await table.press("PageDown");
    await expect(table.getByRole("row", { selected: true })).toContainText("run-0.", { timeout: 100 });
  }).toPass({ intervals: [0] });
  await page.getByRole("searchbox", { name: "Filter runs" }).fill("run-5.");
  await expect(table.getByRole("row")).toHaveText([/State/, /run-5\./]);
});
