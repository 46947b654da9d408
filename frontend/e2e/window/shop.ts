import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { cardPath, cardText } from "../board-support";
import type { App } from "../support/app";

/** The small project in the manual's pictures. Its tests really run. */
const files = {
  "package.json": { name: "shop", type: "module", scripts: { test: "node --test --test-reporter=spec" } },
  ".gitignore": ".env\n",
  ".env": "PORT=3000\n",
  "src/cart.js": `/** Prices are in cents, and a discount is a fraction such as 0.1. */
export function total(items, discounts = []) {
  let sum = items.reduce((sum, item) => sum + item.price * item.count, 0);
  for (const discount of discounts) {
    sum = Math.round(sum * (1 - discount));
  }
  return sum;
}

export function isEmpty(items) {
  return items.every((item) => item.count === 0);
}
`,
  "test/cart.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("adds up the items", () => {
  assert.equal(total([{ price: 250, count: 2 }]), 500);
});
`,
  "fixtures/orders.csv": "id,total\n1001,4250\n1002,999\n",
  "fixtures/products.csv": "id,name,price\n1,Teapot,2400\n2,Mug,850\n",
};

/** The cart and its tests once the rounding is mended. */
export const rounding = {
  "src/cart.js": files["src/cart.js"].replace(
    / {2}let sum[\s\S]*return sum;/,
    `  const sum = items.reduce((sum, item) => sum + item.price * item.count, 0);
  // Rounding after each discount would drift by a cent.
  const share = discounts.reduce((share, discount) => share * (1 - discount), 1);
  return Math.round(sum * share);`,
  ),
  "test/cart.test.js": `${files["test/cart.test.js"]}
test("rounds once with two discounts", () => {
  assert.equal(total([{ price: 1005, count: 1 }], [0.1, 0.1]), 814);
});
`,
};

const cards = {
  "T-1": {
    title: "Cart total is a cent off with two discounts",
    labels: "bug",
    body: "Each discount is rounded on its own, so `total()` drifts. Round once, at the end.\n",
  },
  "T-2": { title: "Show VAT on the invoice", labels: "payments", depends_on: "T-1" },
  "T-3": {
    title: "Accept gift cards at checkout",
    labels: "payments",
    body: "A gift card pays what it can, and keeps the rest of its balance.\n",
  },
  "T-4": { title: "Search ignores accents", labels: "search" },
  "T-5": { title: "Export orders as CSV", labels: "admin" },
  "T-6": { title: "Show when only a few are left" },
  "T-7": { title: "Serve smaller product images", labels: "speed" },
};

/** Writes and commits the project, with its board, and sets it up with the sandbox on. */
export async function makeShop(app: App) {
  for (const [path, content] of Object.entries(files)) app.write(path, content);
  for (const [order, [id, fields]] of Object.entries(cards).entries())
    app.write(cardPath(id), cardText(id, { order, ...fields }));
  const columns = ["Backlog", "Doing", "Review", { name: "Done", requires: ["test"] }];
  app.write(".agent/board.json", { columns });
  app.write(join(app.home, ".gitconfig"), "[user]\nname = You\nemail = you@example.com\n");
  expect(await app.cli("init", "--sandbox")).toMatchObject({ code: 0 });
  expect(await app.cli("trust", "--yes")).toMatchObject({ code: 0 });
  app.git("add", "-A");
  app.git("commit", "-qm", "Start the shop");
}

/** What the agent writes for each of the first five cards, and its last words. */
const work = {
  "T-1": [rounding, "The total is now rounded once, after all discounts. I added a test that was a cent off before."],
  "T-2": [{ "src/vat.js": "export const vat = (total) => Math.round(total / 6);\n" }, "The invoice has its VAT."],
  "T-3": [
    {
      "src/gift-card.js": `export function redeem(balance, due) {
  const paid = Math.min(balance, due);
  return { balance: balance - paid, due: due - paid };
}
`,
    },
    "A gift card now pays what it can, and keeps the rest.",
  ],
  "T-4": [
    { "src/search.js": 'export const plain = (text) => text.normalize("NFD").replace(/\\p{M}/gu, "");\n' },
    "Accents no longer matter in a search.",
  ],
  "T-5": [
    { "src/export.js": 'export const toCSV = (rows) => rows.map((row) => row.join(",")).join("\\n");\n' },
    "Orders can be exported.",
  ],
} as const;

/**
 * Installs a scripted agent in the place of Claude Code's adapter. On each card it does the work, plays that card's
 * `extra` steps, and then waits for the function that this returns before it ends its turn. Then come its `later` turns.
 */
export function installAgent(app: App, { extra = {}, later = {} } = {}) {
  const scripts = join(app.dir, "scripts");
  for (const [id, [written, lastWords]] of Object.entries(work)) {
    const turn = [
      { say: "I will read the code first, and then make the change." },
      ...Object.entries(written).map((write) => ({ write })),
      { tool: ["exec", "run_command", { command: "npm test" }] },
      ...(extra[id] ?? []),
      { until: join(scripts, `${id}.go`) },
      { say: lastWords },
    ];
    app.write(join(scripts, `${id.toLowerCase()}.json`), { resumes: true, turns: [turn, ...(later[id] ?? [])] });
  }
  const scripted = join(import.meta.dirname, "../../../backend/agent/agenttest/scripted.mjs");
  const adapter = join(app.home, "bin/claude-agent-acp");
  // A worktree's folder starts with its card's id.
  app.write(adapter, `#!/bin/sh\nexec node '${scripted}' "${scripts}/$(basename "$PWD" | cut -d- -f1,2).json"\n`);
  chmodSync(adapter, 0o755);
  app.write(join(app.home, ".profile"), `export PATH='${app.env.PATH}'\n`);
  return (...ids: string[]) => {
    for (const id of ids) app.write(join(scripts, `${id}.go`), "");
  };
}
