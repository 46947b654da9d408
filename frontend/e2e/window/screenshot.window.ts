import { join } from "node:path";
import { cardPath, cardText } from "../board-support";
import { test } from "./desktop";

const steps = (done, total) =>
  Array.from({ length: total }, (_, i) => `- [${i < done ? "x" : " "}] Step ${i + 1}\n`).join("");

const cards = {
  "gift-cards": { title: "Accept gift cards at checkout", labels: "payments", body: steps(0, 4) },
  "search-typos": { title: "Search forgives a typo in the product name", labels: "search" },
  "order-export": { title: "Export orders as CSV", labels: "admin" },
  "image-sizes": { title: "Serve product images at the size they are shown", labels: "speed" },
  "cart-rounding": {
    title: "Cart total is a cent off with two discounts",
    station: "Doing",
    assignee: "claude",
    labels: "bug, payments",
    body: `Each discount is rounded on its own, so \`cart.total()\` drifts.

- [x] Reproduce it in a test
- [x] Round once, on the total
- [ ] Check the invoice uses the same figure
`,
  },
  "stock-badge": {
    title: "Show when only a few are left",
    station: "Doing",
    assignee: "codex",
    actions: "e2e",
    body: steps(3, 5),
  },
  "vat-ids": { title: "Validate VAT ids", station: "Doing", labels: "payments", body: steps(3, 3) },
  "empty-cart": { title: "An empty cart suggests what to look at", station: "Doing" },
};

test("the README's screenshot", async ({ desktop }) => {
  const { app } = desktop;
  const scripts = {
    test: "sleep 2; echo 48 passed",
    lint: "sleep 1; echo clean",
    e2e: "echo '[14/20] checkout pays with a saved card'; sleep 600",
    dev: "echo Ready on http://localhost:5173/; sleep 600",
  };
  app.write("package.json", { scripts });
  app.write("src/cart.ts", "export {};\n");
  const actions = Object.keys(scripts).map((name) => ({
    name,
    command: `npm run ${name}`,
    toolbar: name !== "e2e",
    service: name === "dev",
  }));
  app.write(".agent/actions.json", actions);
  app.write(".agent/exec-allowlist.json", [{ pattern: "git status" }]);
  const columns = [{ name: "Backlog" }, { name: "Doing", limit: 4 }, { name: "Done", requires: ["test"] }];
  app.write(".agent/board.json", { actions: ["test", "lint"], columns });
  for (const [order, [id, fields]] of Object.entries(cards).entries())
    app.write(cardPath(id), cardText(id, { order, ...fields }));
  await app.cli("trust", "--yes");
  await app.cli("trust", "--project", app.makeRepository("payments-api"));
  await desktop.launch(app.project);

  const [claude, codex] = [await app.agent("claude"), await app.agent("codex")];
  await claude.tool("run_action", { name: "lint", card: "cart-rounding" });
  app.write("src/cart.ts", "export const total = 0;\n");
  await claude.tool("run_action", { name: "test", card: "cart-rounding" });
  await claude.tool("update_card", { id: "cart-rounding", note: "Rounds once now. The invoice is next." });
  for (const id of ["vat-ids", "empty-cart"]) await codex.tool("update_card", { id, column: "Done" });
  await codex.tool("run_action", { name: "dev" });
  await codex.tool("run_action", { name: "e2e", card: "stock-badge", wait_seconds: 0 });
  await claude.tool("run_command", {
    command: "git status -s && npm install decimal.js",
    card: "cart-rounding",
    wait_seconds: 0,
  });
  await desktop.find(/^Deny/);
  desktop.xdotool("key", "Escape");
  await desktop.click(/^Cart total is a cent off/);
  await desktop.sees("The invoice is next");
  await desktop.sees("Reproduce it in a test", "li");
  await desktop.sees("saved card");
  await desktop.find(/^Start agent/);
  desktop.pointAt([900, 885]);
  await desktop.find(/^Needs you/);
  desktop.screenshot(process.env.RUNBOARD_SCREENSHOT ?? join(import.meta.dirname, "../../../docs/screenshot.png"));
});
