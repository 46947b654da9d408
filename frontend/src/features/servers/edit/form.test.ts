import { expect, test } from "vitest";
import { errorsOf, formOf, newItem, specOf } from "./form";

const local = {
  transport: "stdio",
  command: "sh",
  args: ["-c", "one\ntwo", "", " padded "],
  cwd: "tools",
  env: { KEY: "[secret]", EMPTY: "" },
  unset_env: ["DEBUG"],
  forward_env: ["A", "B"],
  env_file: ".env",
  timeout_ms: 1500,
  startup_timeout_ms: 20_000,
  allowed_tools: [],
  disallowed_tools: ["drop", "wipe"],
};

const remote = {
  transport: "sse",
  url: "https://example.com/sse",
  headers: { Authorization: "Bearer [secret]" },
  headers_helper: "./headers.sh",
  oauth: { client_id: "app", client_secret: "[secret]", callback_port: 8123, scopes: ["read", "write"] },
  allowed_tools: ["search"],
};

test.each([local, remote, { transport: "stdio", command: "x" }])(
  "an untouched form keeps its $transport entry",
  (spec) => {
    expect(specOf(formOf("a", spec))).toEqual(spec);
    expect(errorsOf(formOf("a", spec), [])).toEqual({});
  },
);

test("the other transport's fields and blank rows are left out", () => {
  const form = { ...formOf("a", { transport: "stdio", command: " x " }), args: [newItem()], env: [newItem()] };
  expect(specOf(form)).toEqual({ transport: "stdio", command: "x" });
  expect(specOf({ ...formOf("a", local), transport: "http", url: "http://a" })).not.toHaveProperty("command");
});

test("seconds may be typed with a comma", () => {
  expect(specOf({ ...formOf("a", local), timeout: "2,5" }).timeout_ms).toBe(2500);
});

test.each([
  [local, { name: " " }, "name", /a name/],
  [local, { name: " taken " }, "name", /Another server/],
  [local, { command: "" }, "command", /program/],
  [local, { timeout: "soon" }, "timeout", /seconds/],
  [local, { startupTimeout: "-1" }, "startupTimeout", /seconds/],
  [local, { env: [newItem("", "lost")] }, "env", /needs a name/],
  [local, { env: [newItem("KEY=value")] }, "env", /second box/],
  [remote, { url: "example.com/mcp" }, "url", /https/],
  [remote, { headers: [newItem("X-Key", "a"), newItem("x-key", "b")] }, "headers", /twice/],
  [remote, { callbackPort: "70000" }, "callbackPort", /65535/],
  [remote, { clientId: "" }, "clientId", /client ID/],
])("a fault is named at its field: %#", (spec, change, field, message) => {
  expect(errorsOf({ ...formOf("a", spec), ...change }, ["taken"])).toEqual({ [field]: expect.stringMatching(message) });
});
