import type { Page } from "@playwright/test";
import { expect } from "./support";

export const cardPath = (id) => `.agent/board/${id}.md`;

export function cardText(id, { body = "", ...fields } = {}) {
  const header = { id, title: id, station: "Backlog", ...fields };
  const lines = Object.entries(header).map(([key, value]) => `${key}: ${value}\n`);
  return `---\n${lines.join("")}---\n${body}`;
}

/** Writes cards in the order given. One that is only a name is titled so, and stands in Backlog. */
export function writeCards(app, ...cards) {
  cards.forEach((given, order) => {
    const { id, ...fields } = typeof given === "string" ? { id: given } : given;
    app.write(cardPath(id), cardText(id, { order, ...fields }));
  });
}

/** A project whose Done requires a test, which passes while src/state.txt says ok. */
export async function startGated(app, { doing = {}, command = "cat src/state.txt && grep -q ok src/state.txt" } = {}) {
  app.write("src/state.txt", "ok\n");
  app.write(".agent/actions.json", [{ name: "test", command }]);
  const columns = [{ name: "Backlog" }, { name: "Doing", ...doing }, { name: "Done", requires: ["test"] }];
  app.write(".agent/board.json", { columns });
  await app.start();
  await app.trust();
}

export const column = (page: Page, name) => page.getByRole("region", { name, exact: true });
export const tile = (scope, name) => scope.getByRole("listitem", { name, exact: true });
export const handle = (page: Page, name) => tile(page, name).getByRole("button", { name, exact: true });
export const panel = (page: Page) => page.getByRole("region", { name: "Card", exact: true });

export const expectTitles = (page: Page, name, titles) =>
  expect(page.locator(`[data-column="${name}"] [data-handle]`)).toHaveText(titles);

/** The titles that the backend has in a column. */
export async function saved(app, name) {
  const { cards } = await app.call("board.get", { project: app.project });
  return cards.filter((card) => card.column === name).map(({ title }) => title);
}

/** Picks a card up and holds it over a target, this far down it. */
export async function hold(page: Page, name, target, share = 0.5) {
  await handle(page, name).hover();
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height * share, { steps: 4 });
}

export async function drag(page: Page, name, target, share = 0.5) {
  await hold(page, name, target, share);
  await page.mouse.up();
}
