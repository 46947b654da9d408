import { expect, test } from "vitest";
import { parseExact, stringifyExact } from "./exactJson";

test.each([
  "9007199254740993",
  '{"id":-123456789012345678901234567890,"list":[0.1234567890123456789,1.0,1e400,-0,2]}',
  '{"9007199254740993":"9007199254740993 \\" 1.0 \\\\","__proto__":[true,null]}',
])("%s is written back as it was read", (json) => {
  expect(stringifyExact(parseExact(json))).toBe(json);
});

test("ordinary numbers are plain numbers", () => {
  expect(parseExact('{"a": [1, -2.5]}')).toEqual({ a: [1, -2.5] });
});

test.each(["{1: 2}", "[01]", "[1.2.3]", ""])("%j is refused", (json) => {
  expect(() => parseExact(json)).toThrow(SyntaxError);
});
