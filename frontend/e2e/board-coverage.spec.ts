import { handle, panel, tile, writeCards } from "./board-support";
import { expect, expectAccessible, test } from "./support";

test("a pass says what it does not cover, and one that grants nothing says so", async ({ page, app, open }) => {
  writeCards(app, "cart");
  app.write("src/cart.js", "export {};\n");
  app.write(".agent/actions.json", [
    { name: "test", command: "true", paths: ["src", "tset"] },
    { name: "one", command: "echo {name}", inputs: [{ name: "name", kind: "text" }] },
  ]);
  app.write(".agent/board.json", { actions: ["test", "one"] });
  await app.start();
  await app.trust();
  await open("board");
  const { tool } = await app.agent();
  await tool("run_action", { name: "test", card: "cart" });
  await tool("run_action", { name: "one", card: "cart", inputs: { name: "easy" } });

  const chip = (name) => tile(page, "cart").getByRole("button", { name, exact: true });
  await expect(chip("test: passed")).toHaveAccessibleDescription(/Not covered: The path “tset”/);
  await expect(chip("one: no proof")).toHaveAccessibleDescription(/needs a valid default/);
  await handle(page, "cart").click();
  await expect(panel(page)).toContainText("Not covered: The path “tset”, which matches no file");
  await expectAccessible(page);
});
