// Sends opencode's shell through Runboard's gate. `runboard disconnect opencode` removes this file.
import { spawn } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";

const route = ROUTE;

function isKnown(folder) {
  try {
    const here = `${realpathSync(folder)}/`;
    return readFileSync(route.known, "utf8").split("\n").some((root) => root && here.startsWith(root));
  } catch (failure) {
    return failure.code !== "ENOENT";
  }
}

function callHook(event) {
  return new Promise((resolve, reject) => {
    const hook = spawn(route.hook[0], route.hook.slice(1), { stdio: ["pipe", "pipe", "ignore"], timeout: 30000 });
    const printed = [];
    hook.stdout.on("data", (piece) => printed.push(piece));
    hook.on("error", reject);
    hook.on("close", (code) => (code === 0 ? resolve(Buffer.concat(printed).toString()) : reject(new Error(`exit ${code}`))));
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(event));
  });
}

const reported = {
  "session.idle": "Stop",
  "session.deleted": "SessionEnd",
  "permission.asked": "PermissionRequest",
  "question.asked": "PermissionRequest",
  "permission.replied": "PostToolUse",
  "question.replied": "PostToolUse",
  "question.rejected": "PostToolUse",
};

export const Runboard = async ({ directory }) => {
  // A sub-task has a session of its own, but on the board it is part of the agent that started it.
  const parents = new Map();
  const agentOf = (session) => (parents.has(session) ? agentOf(parents.get(session)) : session);
  const send = (name, session, more) => callHook({ hook_event_name: name, session_id: agentOf(session), cwd: directory, ...more });
  let reports = Promise.resolve();
  const report = (...event) => (reports = reports.then(() => send(...event)).catch(() => {}));
  return {
    // The hook applies the owner's rules to the line itself, so opencode need not ask about the rewritten one.
    async config(config) {
      const all = typeof config.permission === "string" ? { "*": config.permission } : (config.permission ?? {});
      if (!isKnown(directory) || all.bash === "deny") return;
      const { "bash*": last, ...others } = all;
      const rules = typeof last === "string" ? { "*": last } : last;
      config.permission = { ...others, "bash*": { ...rules, [`${route.prefix} *`]: "allow" } };
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (tool !== "bash") return;
      await reports;
      const answer = await send("PreToolUse", sessionID, { tool_name: tool, tool_input: args })
        .then((printed) => JSON.parse(printed).hookSpecificOutput)
        .catch(() => undefined);
      if (answer?.updatedInput) return void Object.assign(args, answer.updatedInput);
      if (answer) throw new Error(answer.permissionDecisionReason);
      if (isKnown(directory)) throw new Error("The hook of Runboard failed, so this line did not run. The owner can see why with runboard doctor.");
    },
    async "tool.execute.after"({ tool, sessionID, args }) {
      if (tool.endsWith("update_card")) await report("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
    },
    async "chat.message"({ sessionID }) {
      if (!parents.has(sessionID)) await report("UserPromptSubmit", sessionID);
    },
    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      const name = reported[type];
      const session = name && (properties.sessionID ?? properties.info?.id);
      if (!session || (parents.has(session) && type.startsWith("session."))) return;
      await report(name, session, { message: [properties.permission, properties.patterns?.[0]].join(" ").trim() });
    },
  };
};
