import { expect, test } from "vitest";
import { best, scorer } from "./rank";

const ranked = (query, texts) =>
  best(texts.map((text) => ({ text, score: scorer(query)(text) }))).map(({ text }) => text);

test("the whole beats a start, a start beats a word, and a word beats a middle", () => {
  expect(ranked("test", ["Latest", "Run test", "Lint", "Testing", "Test"])).toEqual([
    "Test",
    "Testing",
    "Run test",
    "Latest",
  ]);
});

test("words match in any order and without accents, and signs are only text", () => {
  expect(ranked("menu cafe", ["Café menu", "Menu"])).toEqual(["Café menu"]);
  expect(ranked(".*", ["anything", "a .* b"])).toEqual(["a .* b"]);
  expect(ranked("", ["b", "a"])).toEqual(["b", "a"]);
});
