import { expect, test } from "vitest";
import { stateOf } from "./RunRow";

test.each([
  [{ kind: "action", action: "test", exit_code: 0 }, "Passed"],
  [{ kind: "action", action: "test", exit_code: 1 }, "Failed"],
  [{ kind: "action", action: "dev", service: true, exit_code: 0 }, "Exit 0"],
  [{ kind: "command", exit_code: 0 }, "Exit 0"],
  [{ kind: "command", exit_code: 2 }, "Exit 2"],
  [{ kind: "tool", exit_code: 0 }, "Answered"],
  [{ kind: "permission", exit_code: 0 }, "Allowed"],
])("only a check passes: %o reads %s", (run, word) => {
  expect(stateOf({ status: "finished", ...run }).word).toBe(word);
});
