import { expect, test } from "vitest";
import { ExactNumber } from "./exactJson";
import { argumentsOf, fieldsOf, itemsOf } from "./schema";

const id = (...path) => JSON.stringify(path);
const one = (schema, required = []) => fieldsOf({ type: "object", properties: { x: schema }, required });

test.each([
  [{ type: "string" }, " two\nlines ", " two\nlines "],
  [{ type: "number" }, " 2.5 ", 2.5],
  [{ type: ["integer", "null"] }, "0", 0],
  [{ anyOf: [{ type: "string" }, { type: "null" }] }, "12", "12"],
  [{ type: "integer" }, " +9007199254740993 ", new ExactNumber("9007199254740993")],
  [{ type: "integer" }, "1e3", 1000],
  [{ type: "number" }, ".5", 0.5],
  [{ type: "boolean" }, "1", false],
  [{ enum: [1, "1", null] }, "1", "1"],
  [{ oneOf: [{ const: "a" }, { const: "b" }] }, "1", "b"],
  [{ type: "array", items: { type: "string" } }, "a b\r\n\r\nc\n", ["a b", "c"]],
  [{ type: "array", items: { type: "object" } }, '[{"a": 1}]', [{ a: 1 }]],
  [{ type: ["string", "number"] }, '"3"', "3"],
  [true, "null", null],
])("%j reads %j", (schema, text, value) => {
  expect(argumentsOf(one(schema), { [id("x")]: text })).toEqual({ values: { x: value }, errors: {} });
});

test.each([
  [{ type: "number" }, "1,5", /a number/],
  [{ type: "integer" }, "1.5", /whole/],
  [{ type: "integer" }, "0x20000000000001", /plain digits/],
  [{ type: "number", minimum: 1 }, "0", /at least 1/],
  [{ type: "number", maximum: 10 }, "11", /at most 10/],
  [{ type: "number" }, " ", /required/],
  [{}, "{", /JSON/],
])("%j refuses %j", (schema, text, message) => {
  expect(argumentsOf(one(schema, ["x"]), { [id("x")]: text }).errors[id("x")]).toMatch(message);
});

test("an empty field is left out, unless it is required and has a default", () => {
  expect(argumentsOf(one({ type: "number", default: 3 }), {}).values).toEqual({});
  expect(argumentsOf(one({ type: "number", default: 3 }, ["x"]), {}).values).toEqual({ x: 3 });
});

test("an optional object asks for its required members only once it is begun", () => {
  const fields = fieldsOf({
    $defs: { "a/b": { properties: { from: { type: "number" }, to: { type: "number" } }, required: ["from"] } },
    properties: { range: { $ref: "#/$defs/a~1b" } },
  });
  expect(argumentsOf(fields, {})).toEqual({ values: {}, errors: {} });
  expect(Object.keys(argumentsOf(fields, { [id("range", "to")]: "2" }).errors)).toEqual([id("range", "from")]);
  expect(argumentsOf(fields, { [id("range", "from")]: "1" }).values).toEqual({ range: { from: 1 } });
});

test("each item of a list is read by itself", () => {
  const fields = one({ type: "array", items: { properties: { n: { type: "number" } }, required: ["n"] } }, ["x"]);
  expect(argumentsOf(fields, {}).values).toEqual({ x: [] });
  const keys = { [id("x")]: "7 9" };
  const [first, second] = itemsOf(fields[0], keys).map((item) => item.fields[0].id);
  expect(Object.keys(argumentsOf(fields, { ...keys, [first]: "1" }).errors)).toEqual([second]);
  expect(argumentsOf(fields, { ...keys, [first]: "1", [second]: "2" }).values).toEqual({ x: [{ n: 1 }, { n: 2 }] });
});

test("a circular schema ends in a JSON field", () => {
  const [top] = fieldsOf({ properties: { child: { $ref: "#" } } });
  expect(top.fields[0].fields[0].kind).toBe("json");
  expect(fieldsOf({ properties: { x: { $ref: "#/properties/x" } } })[0].kind).toBe("json");
});

test.each([null, "text", [], { properties: 7 }])("%j has no fields", (schema) => {
  expect(fieldsOf(schema)).toEqual([]);
});

test("a description that is not text is dropped, and any name is an argument", () => {
  const fields = fieldsOf(JSON.parse('{"properties": {"__proto__": {"type": "string", "description": {"a": 1}}}}'));
  expect(fields[0].description).toBeUndefined();
  expect(JSON.stringify(argumentsOf(fields, { [id("__proto__")]: "v" }).values)).toBe('{"__proto__":"v"}');
});
