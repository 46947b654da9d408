import { expect, test } from "vitest";
import { fromForm, toForm } from "./form";

const action = {
  name: "say",
  kind: "command",
  command: "printf",
  description: "",
  argv: ["printf", "two\nlines", "", " padded "],
  inputs: [{ name: "size", kind: "choice", options: ["1,000", "2,000"], default: "" }],
  paths: ["src/**"],
  timeout_seconds: 30,
};

test("renaming an action keeps what the fields cannot express", () => {
  expect(fromForm({ ...toForm(action), name: "tell" }, action)).toMatchObject({ ...action, name: "tell", command: "" });
});

test("a shell line replaces the argument list, which would otherwise win", () => {
  const saved = fromForm({ ...toForm(action), mode: "shell", command: "make" }, action);
  expect([saved.command, saved.argv]).toEqual(["make", undefined]);
});

test.each([
  ["{", /not valid JSON/],
  ["[]", /must be a JSON object/],
])("tool arguments %s are refused with the cause", (text, message) => {
  expect(() => fromForm({ ...toForm(action), mode: "mcp", arguments: text }, action)).toThrow(message);
});
