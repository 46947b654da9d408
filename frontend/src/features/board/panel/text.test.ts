import { expect, test } from "vitest";
import { mergeBoth } from "./merge";
import { carryTick, forReading } from "./reading";

const text = (letters) => [...letters].map((letter) => `${letter}\n`).join("");

test.each([
  ["abc", "Xbc", "abY", "XbY"],
  ["abc", "aXc", "aYc", "aXYc"],
  ["abc", "aXc", "aXc", "aXc"],
  ["abc", "ac", "aYc", "aYc"],
  ["abc", "abcX", "abcY", "abcXY"],
  ["abc", "", "abcY", "Y"],
  ["", "X", "Y", "XY"],
])("merging %j, changed to %j and to %j, gives %j", (base, theirs, mine, merged) => {
  expect(mergeBoth(text(base), text(theirs), text(mine))).toBe(text(merged));
});

test("a merge keeps every line that either side wrote", () => {
  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const base = [..."abcabc"];
  const edited = (side) => base.flatMap((line, at) => [[line], [], [side + at], [line, side + at]][below(4)]);
  for (let round = 0; round < 300; round++) {
    const [theirs, mine] = [edited("t"), edited("m")];
    const merged = mergeBoth(text(base), text(theirs), text(mine));
    expect(merged.match(/t\d/g)).toEqual(text(theirs).match(/t\d/g));
    expect(merged.match(/m\d/g)).toEqual(text(mine).match(/m\d/g));
    expect(mergeBoth(text(base), text(base), text(mine))).toBe(text(mine));
  }
});

const words = (body) => forReading(body).replace(/\s+/g, " ").trim();

test("reading leaves out markers, and nothing else", () => {
  expect(words("\n## Description\nText\n## Description")).toBe("Text ## Description");
  expect(words("<!-- AC:BEGIN -->\nText\n<!-- a remark -->")).toBe("Text <!-- a remark -->");
  expect(words("~~~\n<!-- AC:BEGIN -->\n~~~")).toContain("AC:BEGIN");
});

test("a tick changes one character of the body, whatever is hidden", () => {
  const body = "<!-- AC:BEGIN -->\n- [ ] 🍎 one\n- [ ] two\n<!-- AC:END -->\n";
  const shown = forReading(body);
  expect(carryTick(body, shown, shown.replace("[ ] two", "[x] two"))).toBe(body.replace("[ ] two", "[x] two"));
});
