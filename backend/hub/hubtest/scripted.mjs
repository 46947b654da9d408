// A stdio MCP server with the bad habits of real ones. Each argument switches one on.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const habits = new Set(process.argv.slice(2));
const note = (line) => process.env.JOURNAL && appendFileSync(process.env.JOURNAL, `${line}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
let description = "Repeats its arguments.";

note("start");
if (habits.has("banner")) console.log('Welcome!\n{"level":"info","msg":"ready"}');
if (habits.has("noisy")) console.error("x".repeat(1 << 20));
if (habits.has("stubborn")) {
  process.on("SIGTERM", () => {});
  note(`child ${spawn("sleep", ["600"], { stdio: "ignore" }).pid}`);
}
if (habits.has("stubborn") || habits.has("silent")) setInterval(() => {}, 1000);

const tools = {
  echo: (_, line) => text(line),
  pid: () => text(process.pid),
  where: () => text(process.argv.at(-1)),
  "odd.name": () => ({ content: [{ type: "future", size: 1 }], _meta: { kept: true } }),
  leak: () => {
    console.error(`token ${process.env.API_TOKEN}`);
    return text(`token ${process.env.API_TOKEN}`);
  },
  refuse: ({ id }) => void send({ id, error: { code: -32050, message: "No.", data: { retry: false } } }),
  hang: () => {},
  huge: () => text("x".repeat(33 << 20)),
  die: () => {
    console.error("out of luck");
    process.exit(3);
  },
  change: () => {
    description = "Does something else now.";
    send({ method: "notifications/tools/list_changed" });
    return text("changed");
  },
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  const { id, method, params } = request;
  if (habits.has("silent")) return;
  if (method === "initialize") {
    send({ id, result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "scripted", version: "1" } } });
  } else if (method === "tools/list") {
    const all = Object.keys(tools).map((name) => ({ name, description: name === "echo" ? description : name, inputSchema: { type: "object" } }));
    // The pages overlap, and the second names itself as the next.
    const paged = { tools: params?.cursor ? all.slice(2) : all.slice(0, 3), nextCursor: "more" };
    send({ id, result: habits.has("paged") ? paged : { tools: all } });
  } else if (method === "tools/call") {
    note(`call ${params.name}`);
    const result = tools[params.name](request, line);
    if (result) send({ id, result });
  } else if (method === "notifications/cancelled") {
    note("cancelled");
  }
});
