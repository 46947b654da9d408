import { join } from "node:path";
import { expect, expectAccessible, test } from "./support";

const scripted = join(import.meta.dirname, "../../backend/agent/agenttest/scripted.mjs");

const select = (id, category, ...names) => {
  const options = names.map((name) => ({ name, value: name.toLowerCase(), description: `About ${name}` }));
  return { id, name: id, category, type: "select", currentValue: options[0].value, options };
};

test.use({ viewport: { width: 900, height: 600 } });

test("a conversation is steered from the keyboard", async ({ app, page, open }) => {
  app.write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Add the greeting\nstation: Doing\n---\n");
  app.write(".agent/actions.json", [
    { name: "test", command: "echo 'want hello, got hi'; exit 1" },
    { name: "dev", service: true, command: "echo http://localhost:4321/; sleep 600" },
  ]);
  app.git("add", "-A");
  app.git("commit", "-qm", "Start");
  const script = join(app.dir, "script.json");
  const edit = {
    type: "diff",
    path: "main.go",
    oldText: 'func main() {\n\tsay("hi")\n}',
    newText: 'func main() {\n\tsay("hello")\n}',
  };
  const turn = [
    { say: "The test fails, so I will mend the greeting." },
    { tool: ["exec", "run_action", { name: "test" }] },
    { tool: ["exec", "run_action", { name: "dev", wait_seconds: 0 }] },
    { permission: { title: "Edit main.go", kind: "edit", content: [edit] } },
    { update: { sessionUpdate: "usage_update", used: 50_000, size: 200_000, cost: { amount: 0.42, currency: "USD" } } },
  ];
  app.write(script, {
    images: true,
    options: [
      select("mode", "mode", "Default", "Plan", "Bypass"),
      select("Model", "model", "Small", "Large"),
      select("Effort", "thought_level", "Low", "High"),
    ],
    commands: [
      { name: "compact", description: "Shorten the conversation" },
      { name: "review", description: "Review the changes", input: { hint: "what to look for" } },
    ],
    turns: [turn],
  });
  app.write(join(app.dir, "open.sh"), `echo "$1 $PWD" >> '${app.project}/opened'`);
  app.write("opened", "");
  await app.start();
  await app.trust();
  const [editor, terminal] = ["editor", "terminal"].map((name) => `sh ${app.dir}/open.sh ${name}`);
  await app.call("app.saveSettings", { ...(await app.call("app.settings", {})), editor, terminal });
  await open("board");
  await page.getByRole("button", { name: "Add the greeting" }).click();
  const { dir } = await app.call("agents.start", {
    project: app.project,
    card: "T-1",
    argv: ["node", scripted, script],
    worktree: true,
    no_setup: true,
  });

  const request = page.getByRole("dialog");
  await expect(request.getByText('say("hello")').first()).toBeVisible();
  expect(await request.getByRole("figure", { name: "main.go" }).textContent()).toContain('+\tsay("hello")');
  await expectAccessible(page);
  await request.getByRole("button", { name: "Allow once" }).click();

  const agent = page.getByRole("region", { name: "Agent", exact: true });
  await expect(agent.getByRole("button", { name: "Run action test Failed" })).toBeVisible();
  await expect(agent.getByRole("log")).toContainText("want hello, got hi");
  await expect(agent.getByRole("button", { name: "Usage: 25% · $0.42" })).toBeVisible();
  await expect(agent.getByRole("button", { name: "localhost:4321" })).toBeVisible();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Shift+E");
  await expect.poll(() => app.read("opened")).toBe(`editor ${dir}\n`);
  await press("Shift+T");
  await expect.poll(() => app.read("opened")).toContain(`terminal ${dir}\n`);

  await press("Shift+O");
  await expect(page.getByRole("tab", { name: "Conversation" })).toBeVisible();
  const choose = async (item) => {
    await page.getByRole("menuitemradio", { name: item }).focus();
    await press("Enter");
  };
  await agent.getByRole("button", { name: "Model and options" }).press("Enter");
  await page.getByRole("menuitem", { name: "Model" }).press("ArrowRight");
  await expectAccessible(page);
  await choose("Large");
  await expect(agent.getByRole("button", { name: "Model and options: Large · Low" })).toBeFocused();
  await agent.getByRole("button", { name: "Mode: Default" }).press("Enter");
  await choose("Bypass");
  await page.getByRole("button", { name: "Switch" }).press("Enter");
  await expect(agent.getByRole("alert")).toContainText("may act without asking");

  await press("Shift+R", "/");
  await expect(agent.getByRole("option")).toHaveCount(2);
  await expectAccessible(page);
  await press("ArrowDown", "Enter");
  await expect(agent).toContainText("/review what to look for");
  const image = await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 200 } });
  await agent.locator("input[type=file]").setInputFiles({ name: "a.png", mimeType: "image/png", buffer: image });
  for (const type of ["paste", "drop"]) {
    await agent.getByRole("textbox").evaluate(
      (box, { type, bytes }) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], "b.png", { type: "image/png" }));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        box.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
      },
      { type, bytes: [...image] },
    );
  }
  await agent.getByRole("button", { name: "Remove image 3" }).press("Enter");
  await press("Enter");
  await expect(agent.getByRole("log").getByRole("img", { name: /^Image/ })).toHaveCount(2);
  await expect(agent.getByRole("log")).toContainText("Nothing more to do.");
  await agent.getByRole("button", { name: "Ask first" }).press("Enter");
  await expect(agent.getByRole("alert")).toBeHidden();

  await press("Shift+A");
  await page.getByRole("radio", { name: "Another agent" }).check();
  await page.getByLabel("Command", { exact: true }).fill(`node "${scripted}" "${script}"`);
  await expect(page.getByRole("combobox", { name: "Model" })).toHaveValue("large");
  await expect(page.getByRole("combobox", { name: "mode", exact: true })).not.toContainText("Bypass");
  await expectAccessible(page);
});
