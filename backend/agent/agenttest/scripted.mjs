// An ACP agent that plays a script: node scripted.mjs SCRIPT.json
//
// The script has turns, each a list of steps such as {"say": "Hello"}, and switches: stdioOnly, resumes,
// signedOut, silent, deaf. Its loads are one step, or null, for each attempt to resume.
// It offers the config options in options, the older list of models in models, and the slash commands in commands.
// With images it takes those in a prompt.
// Once the turns are used up, it plays the steps in otherwise.
// All that the agent is told goes to SCRIPT.json.journal, as lines of JSON.
import { spawn, spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const script = JSON.parse(readFileSync(process.argv[2], "utf8"));
const journal = `${process.argv[2]}.journal`;
const note = (kind, value) => appendFileSync(journal, `${JSON.stringify({ kind, value })}\n`);
const sessionId = "session-1";

/** JSON-RPC on a pair of streams. */
function connect(input, output, serve = () => {}) {
  const waiting = new Map();
  const send = (message) => output.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  createInterface({ input }).on("line", async (line) => {
    const { id, method, params, ...answer } = JSON.parse(line);
    if (!method) return waiting.get(id)?.(answer);
    const reply = await serve(method, params);
    if (id !== undefined) send({ id, ...reply });
  });
  const ask = (method, params) =>
    new Promise((answer) => {
      const id = waiting.size + 1;
      waiting.set(id, answer);
      send({ id, method, params });
    });
  return { send, ask };
}

async function connectServer({ url, command, args }) {
  const post = async (method, params) => {
    const headers = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const text = await (await fetch(url, { method: "POST", headers, body })).text();
    return JSON.parse(text.match(/\{.*\}/g).at(-1));
  };
  const child = command && spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const ask = child ? connect(child.stdout, child.stdin).ask : post;
  await ask("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "scripted", version: "1" },
  });
  return (name, args) => ask("tools/call", { name, arguments: args });
}

const servers = {};
const update = (sessionUpdate, fields) =>
  client.send({ method: "session/update", params: { sessionId, update: { sessionUpdate, ...fields } } });
const text = (text) => ({ type: "text", text });
const ask = (method, params) => client.ask(method, { sessionId, ...params });
let cancel = () => {};
let cancelled = false;
let calls = 0;

const configOptions = script.options ?? undefined;

const steps = {
  /** Sends any update as it is. */
  update: ({ sessionUpdate, ...fields }) => update(sessionUpdate, fields),
  say: (pieces) => [pieces].flat().map((piece) => update("agent_message_chunk", { content: text(piece) })),
  think: (thought) => update("agent_thought_chunk", { content: text(thought) }),
  plan: (plan) =>
    update("plan", { entries: plan.map(([status, content]) => ({ status, content, priority: "medium" })) }),
  async tool([server, name, args]) {
    const toolCallId = `call-${++calls}`;
    update("tool_call", { toolCallId, title: `${server}: ${name}`, status: "in_progress", rawInput: args });
    const { result, error } = await servers[server](name, args);
    note("tool", result?.content[0].text ?? error.message);
    const content = result?.content.map((content) => ({ type: "content", content }));
    update("tool_call_update", { toolCallId, status: error || result.isError ? "failed" : "completed", content });
  },
  write([path, newText]) {
    const content = [{ type: "diff", path, newText, oldText: existsSync(path) ? readFileSync(path, "utf8") : null }];
    writeFileSync(path, newText);
    update("tool_call", {
      toolCallId: `call-${++calls}`,
      title: `Edit ${path}`,
      kind: "edit",
      status: "completed",
      content,
    });
  },
  async permission(toolCall) {
    const options = ["allow_always", "allow_once", "reject_always", "reject_once"].map((kind) => ({
      kind,
      optionId: kind,
      name: kind,
    }));
    const { result } = await ask("session/request_permission", {
      toolCall: { toolCallId: `call-${++calls}`, ...toolCall },
      options,
    });
    note("permission", result.outcome.optionId ?? result.outcome.outcome);
  },
  async terminal({ kill, ...request }) {
    const { result: terminal, error } = await ask("terminal/create", request);
    if (error) return note("terminal", { error: error.message });
    await ask(kill ? "terminal/kill" : "terminal/wait_for_exit", terminal);
    const { output, truncated, exitStatus } = (await ask("terminal/output", terminal)).result;
    await ask("terminal/release", terminal);
    note("terminal", { output, truncated, code: exitStatus.exitCode });
  },
  /** Runs a program behind the client's back. */
  shell([program, ...args]) {
    const { status, stderr } = spawnSync(program, args, { encoding: "utf8" });
    note("shell", { code: status, output: stderr });
  },
  child: () => note("child", spawn("sleep", ["600"], { stdio: "ignore", detached: true }).pid),
  async until(path) {
    while (!existsSync(path) && !cancelled) await sleep(20);
  },
  hang: () => new Promise((resume) => (cancel = resume)),
  async flood({ count, size }) {
    for (let sent = 0; sent < count; sent++) {
      if (!update("agent_message_chunk", { content: text(`${"x".repeat(size - 1)}\n`) })) {
        await new Promise((drained) => process.stdout.once("drain", drained));
      }
    }
  },
  /** Ends the turn with a stop reason, or with an error that has a code and a message. */
  end: (stopReason) => ({ result: { stopReason } }),
  spend: (usage) => ({ result: { stopReason: "end_turn", usage } }),
  fail: (error) => ({ error }),
  crash(lastWords) {
    writeSync(2, lastWords);
    process.exit(3);
  },
};

async function open({ mcpServers }) {
  if (script.signedOut) return { error: { code: -32000, message: "Authentication required" } };
  for (const server of mcpServers) servers[server.name] = await connectServer(server);
  const availableModes = ["bypass", "default"].map((id) => ({ id, name: id }));
  const availableModels = script.models?.map((modelId) => ({ modelId, name: modelId }));
  const models = availableModels && { currentModelId: script.models[0], availableModels };
  if (script.commands) update("available_commands_update", { availableCommands: script.commands });
  return { result: { sessionId, modes: { currentModeId: "bypass", availableModes }, models, configOptions } };
}

/** How often a method was called before this call, in any of the agent's processes. */
const earlier = (method) => readFileSync(journal, "utf8").split(`{"kind":"${method}"`).length - 2;

function play(step) {
  const [[name, value]] = Object.entries(step);
  return steps[name](value);
}

const methods = {
  initialize: () => ({
    result: {
      protocolVersion: 1,
      agentCapabilities: {
        loadSession: !!script.resumes,
        mcpCapabilities: { http: !script.stdioOnly },
        promptCapabilities: { image: !!script.images },
      },
    },
  }),
  "session/new": open,
  async "session/load"(params) {
    const step = script.loads?.[earlier("session/load")];
    if (step) return play(step);
    steps.say("Replayed before the answer.");
    return open(params).finally(() => setImmediate(steps.say, "Replayed after the answer."));
  },
  "session/set_mode": () => ({ result: {} }),
  "session/set_model": () => ({ result: {} }),
  "session/set_config_option"({ configId, value }) {
    configOptions.find(({ id }) => id === configId).currentValue = value;
    return { result: { configOptions } };
  },
  "session/cancel"() {
    cancelled = !script.deaf;
    if (cancelled) cancel();
  },
  async "session/prompt"() {
    cancelled = false;
    for (const step of script.turns?.[earlier("session/prompt")] ?? script.otherwise ?? [{ say: "Nothing more to do." }]) {
      const answer = !cancelled && (await play(step));
      if (answer?.result || answer?.error) return answer;
    }
    return { result: { stopReason: cancelled ? "cancelled" : "end_turn" } };
  },
};

note("start", { pid: process.pid, env: process.env });
console.log("A banner that is not JSON.");
const client = connect(process.stdin, process.stdout, (method, params) => {
  note(method, params);
  return script.silent ? new Promise(() => {}) : methods[method](params);
});
// Like some real agents, it does not end when its input does.
setInterval(() => {}, 60_000);
